"""An elementwise result must follow the layout of its transposed first argument."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(a, b):
    return torch.fmin(a, b)


print(run(torch.ones(2, 2).mT, torch.ones(2, 2)).stride())
