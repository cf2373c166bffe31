"""A tensor of a plain subclass can be multiplied by its transpose."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="aot_eager")
def run(t):
    return t @ t.t()


print(run(torch.ones(2, 2).as_subclass(Tagged)).tolist())
