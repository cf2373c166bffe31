"""The sum of a tensor that needs a gradient can be added to a matrix. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(matrix, weight):
    return matrix + weight.sum()


print(run(torch.ones(2, 2), torch.ones(2, requires_grad=True)).tolist())

# /// bug
# title = "adding a sum that needs a gradient to a matrix fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# error = "expand: the requested shape has too few dimensions"
# ///
