"""Two arguments that are written to each keep their own values."""

import torch


@torch.compile(backend="aot_eager")
def run(tracked, plain):
    tracked.add_(1)
    plain.mul_(2)
    return plain


tracked = torch.zeros(2, requires_grad=True).clone()
run(tracked, torch.full((2,), 5.0))
print(tracked.tolist())
