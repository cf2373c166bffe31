"""A view of an argument that is no leaf can be written to. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    flat = t.reshape(-1)
    flat.zero_()
    return flat


print(run(torch.ones(2, requires_grad=True).clone()).tolist())

# /// bug
# title = "a write to a view of a non-leaf input is refused as a write to a leaf"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# error = "a leaf Variable that requires grad is being used in an in-place operation"
# ///
