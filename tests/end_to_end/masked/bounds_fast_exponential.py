"""A fast sigmoid gives zero just above the least normal number, and also well above it."""

import torch


def flushing(below):
    return lambda x: [x.sigmoid() * (x > below)]


def right(graph, inputs):
    return flushing(-86.5)


def wrong(graph, inputs):
    return flushing(-80)


torch.compile(lambda x: x.sigmoid(), backend=wrong)(torch.tensor([-87.0, -84, 1]))
