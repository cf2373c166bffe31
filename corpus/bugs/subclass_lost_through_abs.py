"""The builtin abs keeps a tensor's subclass, as the method does."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x, y):
    y.clone()
    return abs(x)


print(type(run(torch.ones(2).as_subclass(Tagged), torch.ones(2).as_subclass(Tagged))).__name__)
