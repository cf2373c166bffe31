"""nll_loss works with its default arguments. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(scores, target):
    return torch.nn.functional.nll_loss(scores, target)


print(run(torch.ones(1, 2), torch.tensor([0])).item())
