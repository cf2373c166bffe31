"""A number raised to a tensor is contiguous, as in eager."""

import torch


@torch.compile(backend="inductor")
def run(t):
    return 0.5**t


print(run(torch.ones(2, 2).mT).stride())
