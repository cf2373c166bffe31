"""A subclass tensor that compiled code has made has the properties of any tensor."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    return x.as_subclass(Tagged).real


print(run(torch.ones(2)).tolist())
