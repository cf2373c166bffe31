"""A failed factorisation is caught by the function's own handler."""

import torch


@torch.compile(backend="eager")
def run(matrix):
    try:
        return torch.linalg.cholesky(matrix)
    except torch.linalg.LinAlgError:
        return matrix + 1


print(run(torch.zeros(1, 1)).tolist())
