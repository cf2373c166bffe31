"""Four cosines of a phase that rounding has lost may add up to 4, but not to 13."""

import torch


def waves(x):
    return sum((x * torch.pi).cos() for _ in range(4))


def right(graph, inputs):
    return lambda x: [waves(x).masked_fill(x > 1, 4)]


def wrong(graph, inputs):
    return lambda x: [waves(x).masked_fill(x > 1, 13)]


torch.compile(waves, backend=wrong)(torch.tensor([0.125, 2e9]))
