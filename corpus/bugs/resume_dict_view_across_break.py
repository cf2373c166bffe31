"""A view of a dict must see keys that are added after a graph break."""

import torch


@torch.compile(backend="eager")
def run(t):
    table = {"a": 1}
    keys = table.keys()
    torch._dynamo.graph_break()
    table["b"] = 2
    return t + 1, list(keys)


print(run(torch.zeros(1))[1])
