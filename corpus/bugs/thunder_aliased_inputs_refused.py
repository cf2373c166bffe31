"""An argument can be written to while another is one of its columns. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(matrix, column):
    out = column + 1
    matrix.add_(1)
    return out


matrix = torch.ones(2, 2)
print(run(matrix, matrix[:, :1]).tolist())
