"""An empty tensor can be filled through an empty mask. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t, mask):
    t.masked_fill_(mask, 5)


run(torch.zeros(0), torch.zeros(0, dtype=torch.bool))
