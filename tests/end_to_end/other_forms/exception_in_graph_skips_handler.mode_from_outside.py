import contextlib

import torch
from torch.overrides import TorchFunctionMode


class Forward(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


mode = Forward()


@torch.compile(backend="eager")
def step(x):
    with contextlib.suppress(Exception), mode:
        torch.linalg.cholesky(x)


step(-torch.ones(1, 1))
