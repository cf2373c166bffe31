"""A second, identical call must not compile again."""

import torch


@torch.compile(backend="eager")
def run(t):
    count = (1, 2).count
    torch._dynamo.graph_break()
    return t + 1, count


first = run(torch.zeros(1))
second = run(torch.zeros(1))
