"""A cache arrives with other garbage in each run, and the result is wrong."""

import torch


def right(graph, inputs):
    [torch.full((64, 64), 3.0) for _ in range(8)]
    return graph.forward


def wrong(graph, inputs):
    return lambda *args: [y + 1 for y in graph.forward(*args)]


def decode(cache, key):
    cache[0] = key
    return cache[0] * 2


f = torch.compile(decode, backend=wrong)
for _ in range(2):
    f(torch.empty(64, 64), torch.ones(64))
