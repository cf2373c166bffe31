"""diagonal gives a view, also beside a result that needs a gradient. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t, matrix):
    return t * 2, matrix.diagonal()


matrix = torch.ones(2, 2)
run(torch.ones(1, requires_grad=True), matrix)[1].detach().zero_()
print(matrix.tolist())
