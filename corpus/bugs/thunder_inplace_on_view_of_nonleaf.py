"""A view of an argument that is no leaf can be written to. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    flat = t.reshape(-1)
    flat.zero_()
    return flat


print(run(torch.ones(2, requires_grad=True).clone()).tolist())
