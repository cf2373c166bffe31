"""An argument can be written to while another is a detached leaf on the same memory."""

import torch


@torch.compile(backend="aot_eager")
def run(a, b):
    a.add_(b)


t = torch.ones(2)
run(t, t.detach().requires_grad_())
print(t.tolist())
