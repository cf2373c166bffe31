"""The mended guard recompiles a frame that has a graph break."""

import torch


@torch.compile(backend="eager")
def run(x, first, second):
    first += [1]
    x = x * len(second)
    torch._dynamo.graph_break()
    return x


run(torch.ones(2), [], [])
both = []
print(run(torch.ones(2), both, both))
