"""A function mode sees the operators inside a checkpoint."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils.checkpoint import checkpoint


class AddsOne(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))
        return out + 1 if func is torch.add else out


@torch.compile(backend="eager")
def run(x):
    with AddsOne():
        return checkpoint(lambda t: torch.add(t, 2), x, use_reentrant=False)


print(run(torch.ones(2)))
