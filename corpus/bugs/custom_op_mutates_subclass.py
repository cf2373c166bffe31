"""A custom operator can write to a tensor of a plain subclass."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.library.custom_op("corpus::bump_subclass", mutates_args=["t"])
def bump(t: torch.Tensor) -> None:
    t.add_(1)


@torch.compile(backend="aot_eager")
def run(t):
    bump(t)
    return t + 1


print(run(torch.ones(2).as_subclass(Tagged)).tolist())
