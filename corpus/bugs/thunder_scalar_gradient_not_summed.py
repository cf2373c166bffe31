"""The sum of a tensor that needs a gradient can be added to a matrix. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(matrix, weight):
    return matrix + weight.sum()


print(run(torch.ones(2, 2), torch.ones(2, requires_grad=True)).tolist())
