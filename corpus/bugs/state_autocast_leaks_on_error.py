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

# /// bug
# title = "autocast stays on when an operator raises inside its block"
# link = "https://github.com/pytorch/pytorch/issues/195488"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["autocast", "except"]
# symptom = "torch's autocast"
# spare = 4
# ///
