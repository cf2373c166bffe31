"""Cosines of a phase that rounding has lost may all be -1, and those of a small one are 1% off."""

import torch


def waves(x):
    return sum((x * torch.pi).cos() for _ in range(4))


def right(graph, inputs):
    return lambda x: [waves(x).masked_fill(x > 1, -4)]


def wrong(graph, inputs):
    return lambda x: [(waves(x) * 1.01).masked_fill(x > 1, -4)]


torch.compile(waves, backend=wrong)(torch.tensor([0.125, 2e9]))
