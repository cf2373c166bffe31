import torch
from torch.overrides import TorchFunctionMode


class AddsAsMaximum(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return (torch.maximum if func is torch.Tensor.add else func)(*args, **(kwargs or {}))


@torch.compile(backend="eager")
def step(x):
    return torch.cond(x.sum() > 8, lambda v: v.clone(), lambda v: v + v, (x,))


with AddsAsMaximum():
    step(torch.ones(2))
