"""Autocast ends with its block, also when an operator in it raises."""

import contextlib

import torch


@torch.compile(backend="eager")
def run(x, index):
    with torch.autocast("cpu"):
        return x.index_select(0, index)


with contextlib.suppress(IndexError):
    run(torch.ones(2), torch.tensor([9]))
print(torch.is_autocast_enabled("cpu"))
