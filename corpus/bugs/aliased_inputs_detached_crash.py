"""An argument can be written to while another is a detached leaf on the same memory."""

import torch


@torch.compile(backend="aot_eager")
def run(a, b):
    a.add_(b)


t = torch.ones(2)
run(t, t.detach().requires_grad_())
print(t.tolist())

# /// bug
# title = "writing to an input that shares memory with a detached one fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# error = "does not yet handle non-differentiable view input mutations"
# ///
