"""A channel whose variance overflows may be normalised to NaN, but not the channel beside it."""

import torch
import torch.nn.functional as F


def with_nan_in(channels):
    return lambda graph, inputs: lambda x: [graph(x)[0].index_fill(1, channels, torch.nan)]


def right(graph, inputs):
    return with_nan_in(torch.tensor([0]))(graph, inputs)


def wrong(graph, inputs):
    return with_nan_in(torch.tensor([0, 1]))(graph, inputs)


def normalise(x):
    return F.batch_norm(x, None, None, training=True)


torch.compile(normalise, backend=wrong)(torch.tensor([[2e25, 2e15], [7e25, 7e15], [7e19, 7.0]]))
