"""The same work with and without a torch function mode, which compilation should remove."""

import torch
from torch.overrides import TorchFunctionMode


class Forwarding(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


@torch.compile
def plain(x):
    return (x.sin() * x + 1).relu().sum(-1)


@torch.compile
def under_mode(x):
    return (x.sin() * x + 1).relu().sum(-1)


x = torch.randn(64, 64)
plain(x)
with Forwarding():
    under_mode(x)
