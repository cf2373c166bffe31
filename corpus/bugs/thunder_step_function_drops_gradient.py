"""The result of ceil needs a gradient if its argument does. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t.ceil()


print(run(torch.ones(2, requires_grad=True)).requires_grad)
