"""An element of a computed subclass tensor can be assigned to."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t):
    copy = t.clone()
    copy[0] = 2
    return copy


print(run(torch.ones(2).as_subclass(Tagged)).tolist())
