"""A wrong tensor deep in a result, beside an argument with too many parts to be compared."""

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


@torch.compile(backend=wrong)
def f(x, table):
    return [[[[[x.sin()]]]]]


f(torch.ones(3), [[[0] for _ in range(500)] for _ in range(500)])
