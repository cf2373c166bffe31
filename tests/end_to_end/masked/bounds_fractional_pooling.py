"""A backend may place a fractional pooling's windows by its own numbers, but not add to all."""

import torch
import torch.nn.functional as F


def pooled(x, **given):
    return F.fractional_max_pool2d(x, 2, output_size=5, **given), x.amax((2, 3))


def right(graph, inputs):
    return lambda x: pooled(x, _random_samples=torch.linspace(0, 0.99, 16).view(1, 8, 2))


def wrong(graph, inputs):
    return lambda x: [each + 1 for each in right(graph, inputs)(x)]


torch.manual_seed(0)
torch.compile(pooled, backend=wrong)(torch.randn(1, 8, 13, 13))
