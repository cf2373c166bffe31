"""A subclass tensor's shape can be read under a default device."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    return x.shape[0]


with torch.device("cpu"):
    print(run(torch.ones(2).as_subclass(Tagged)))
