"""fill_diagonal_ works on an argument of dynamic size while another is one of its rows."""

import torch


@torch.compile(backend="aot_eager", dynamic=True)
def run(matrix, row):
    matrix.fill_diagonal_(2.0)
    return row + 1


matrix = torch.ones(2, 2)
print(run(matrix, matrix[:1]).tolist())
