"""A value that equals its running mean may leave a trace, but not one of 1e-12."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x, variance, mean: [(x - mean) / (variance + 1e-5).sqrt()]


def wrong(graph, inputs):
    return lambda *args: [right(graph, inputs)(*args)[0] + 1e-12]


def normalise(x, variance, mean):
    x, variance, mean = x * 1, variance * 1, mean * 1
    return F.batch_norm(x, mean, variance)


mean = torch.arange(1, 33, dtype=torch.float64) / 8
torch.compile(normalise, backend=wrong)(mean.repeat(2, 1), mean.flip(0), mean)
