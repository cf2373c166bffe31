"""torch.full with an integer tensor as its value gives integers."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.full((2,), t.sum())


print(run(torch.arange(3)).dtype)
