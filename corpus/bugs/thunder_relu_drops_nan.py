"""relu passes NaN on. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t.relu()


print(run(torch.tensor([torch.nan], requires_grad=True)).tolist())
