import torch
from torch.overrides import TorchFunctionMode


class AddIntoMul(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func in (torch.add, torch.Tensor.add):
            func = torch.mul
        return func(*args, **(kwargs or {}))


@torch.compile
def around(x, y):
    return x + y


@torch.compile
def inside(x, y):
    with AddIntoMul():
        return x + y


x, y = torch.tensor([2.0]), torch.tensor([3.0])
with AddIntoMul():
    assert around(x, y).item() == 6
assert inside(x, y).item() == 6
