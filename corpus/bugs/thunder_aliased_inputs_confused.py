"""Two rows of one matrix are different arguments. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(first, second):
    first.add_(second)


matrix = torch.arange(4.0).reshape(2, 2)
run(matrix[0], matrix[1])
print(matrix.tolist())
