"""An integer that only looks like a NaN is overwritten, beside floats that are computed."""

import torch


def add(x):
    x.view(torch.float32)[:2].add_(0.1)


def wrong(graph, inputs):
    return lambda x: [add(x), x[2:].zero_()][:0]


torch.compile(add, backend=wrong)(torch.tensor([1, 2, -1, -1], dtype=torch.int32))
