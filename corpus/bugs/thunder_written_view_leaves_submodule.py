"""A computed view can be written to and then narrowed. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(a, b):
    flat = (a + b).reshape(-1)
    flat.copy_(flat.flip(0))
    return flat.narrow(0, 0, 1) + 1


print(run(torch.ones(2), torch.ones(1, requires_grad=True)).tolist())
