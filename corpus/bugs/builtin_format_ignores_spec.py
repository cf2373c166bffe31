"""format() must apply its spec."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, format(2, "b")


print(run(torch.zeros(1))[1])
