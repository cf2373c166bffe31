"""The logarithm of a sum that cancels may be NaN or not, and its neighbour is wrong."""

import torch


def right(graph, inputs):
    return lambda x, y: [torch.tensor([-16.0, 1])]


def wrong(graph, inputs):
    return lambda x, y: [torch.tensor([-16.0, 1.001])]


f = torch.compile(lambda x, y: torch.cat([x.sum(0, True).log(), y]), backend=wrong)
f(torch.tensor([0.1, 0.2, -0.3]), torch.ones(1))
