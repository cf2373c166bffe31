"""A convolution of an empty batch compiles if it runs eagerly."""

import torch


@torch.compile(backend="eager")
def run(batch, weight):
    return torch.nn.functional.conv2d(batch, weight)


print(run(torch.zeros(0, 1, 2, 2, dtype=torch.float16), torch.ones(1, 1, 2, 2)).shape)
