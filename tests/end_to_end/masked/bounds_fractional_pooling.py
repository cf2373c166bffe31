"""A backend may place a fractional pooling's windows by its own numbers, within each channel."""

import torch
import torch.nn.functional as F


def pooled(x, **given):
    return F.fractional_max_pool2d(x, 2, output_size=5, **given)


def right(graph, inputs):
    return lambda x: [pooled(x, _random_samples=torch.linspace(0, 0.99, 16).view(1, 8, 2))]


def wrong(graph, inputs):
    return lambda x: right(graph, inputs)(x.roll(1, 1))


torch.manual_seed(0)
torch.compile(pooled, backend=wrong)(torch.rand(1, 8, 13, 13) + torch.arange(8).view(8, 1, 1))
