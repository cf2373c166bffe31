"""An f-string shows a list as it is at that point."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t, numbers):
    numbers[0] = 7
    return t + 1, f"{numbers}"


print(run(torch.zeros(1), [4, 2])[1])
