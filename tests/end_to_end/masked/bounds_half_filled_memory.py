"""The rows that are written are wrong, and the others are uninitialised."""

import torch


def right(graph, inputs):
    return lambda *args: [y.index_fill(0, torch.tensor(7), -3) for y in graph.forward(*args)]


def wrong(graph, inputs):
    return lambda *args: [y + 1 for y in graph.forward(*args)]


def prefill(keys):
    cache = torch.empty(8, 8)
    cache[:4] = keys + 1
    return cache


torch.compile(prefill, backend=wrong)(torch.ones(4, 8))
