"""fill_diagonal_ works on an argument of dynamic size while another is one of its rows."""

import torch


@torch.compile(backend="aot_eager", dynamic=True)
def run(matrix, row):
    matrix.fill_diagonal_(2.0)
    return row + 1


matrix = torch.ones(2, 2)
print(run(matrix, matrix[:1]).tolist())

# /// bug
# title = "fill_diagonal_ on one of two overlapping inputs fails with dynamic shapes"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# needs = ["fill_diagonal"]
# error = "Cannot call numel() on tensor with symbolic"
# ///
