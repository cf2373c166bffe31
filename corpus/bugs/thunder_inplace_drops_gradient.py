"""A result still needs a gradient after an in-place change of the argument that it comes from. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    t.add_(1)
    return t * 2


print(run(torch.ones(2, requires_grad=True).clone()).requires_grad)
