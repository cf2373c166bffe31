import itertools

import torch
from torch.overrides import TorchFunctionMode


class Forward(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        func(*args)


@torch.compile(backend="eager")
def step(x, y):
    with Forward():
        cursor = itertools.chain()
        torch.equal(x, y)
        for _ in cursor:
            pass


with torch._dynamo.config.patch(nested_graph_breaks=True):
    step(torch.ones(2), torch.ones(2))
