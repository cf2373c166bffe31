"""An elementwise result must follow the layout of its contiguous first argument."""

import torch


@torch.compile(backend="inductor")
def run(a, b):
    return a // b


print(run(torch.ones(2, 2), torch.ones(2, 2).mT).stride())
