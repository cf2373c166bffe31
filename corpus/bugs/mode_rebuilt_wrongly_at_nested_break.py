"""A mode's block may hold a graph break, also when breaks are nested."""

import torch
from torch.overrides import TorchFunctionMode


class Forward(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args)


@torch.compile(backend="eager")
def run(x):
    with Forward():
        return x[x > 0]


with torch._dynamo.config.patch(nested_graph_breaks=True):
    print(run(torch.ones(2)).tolist())
