"""torch.func.vjp compiles. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.vjp(torch.sin, t)[0]


print(run(torch.ones(2)).tolist())
