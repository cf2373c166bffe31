"""The same work with and without a torch function mode, which compilation should remove."""

import sys

import torch
from torch.overrides import TorchFunctionMode

DEVICE = sys.argv[1] if sys.argv[1:] else "cpu"


class Forwarding(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


@torch.compile
def plain(x):
    return (x.sin() * x + 1).relu().sum(-1)


@torch.compile
def under_mode(x):
    return (x.sin() * x + 1).relu().sum(-1)


x = torch.randn(64, 64, device=DEVICE)
plain(x)
with Forwarding():
    under_mode(x)
