"""A computed view can be written to and then narrowed. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(a, b):
    flat = (a + b).reshape(-1)
    flat.copy_(flat.flip(0))
    return flat.narrow(0, 0, 1) + 1


print(run(torch.ones(2), torch.ones(1, requires_grad=True)).tolist())

# /// bug
# title = "a view that leaves Thunder's part of a graph cannot be written to, or used after a write"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# error = "This view was created inside a custom Function"
# ///
