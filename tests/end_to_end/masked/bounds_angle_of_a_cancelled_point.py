"""A point that cancels to the origin may have any angle up to pi, and none beyond."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor(torch.pi)]


def wrong(graph, inputs):
    return lambda x: [torch.tensor(3.15)]


def angle(x):
    total = x.sum()
    return total.atan2(total)


torch.compile(angle, backend=wrong)(torch.tensor([0.1, 0.2, -0.3]))
