"""nll_loss works with its default arguments. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(scores, target):
    return torch.nn.functional.nll_loss(scores, target)


print(run(torch.ones(1, 2), torch.tensor([0])).item())

# /// bug
# title = "nll_loss fails without an ignore_index"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "argument 'ignore_index' (position 5) must be int, not NoneType"
#
# [[neutraliser]]
# function = "thunder.executors.torchex:_nll_loss_transform"
# new = "ignore_index = -100 if ignore_index is None else ignore_index"
# ///
