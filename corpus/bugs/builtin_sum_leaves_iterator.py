"""An iterator that sum() has drained is empty."""

import torch


@torch.compile(backend="eager")
def run(t):
    numbers = iter([2, 3])
    return t + sum(numbers), list(numbers)


print(run(torch.zeros(1))[1])
