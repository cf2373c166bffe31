"""Integers round when they are summed as floats, and a sum of small ones is wrong."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([0.0, 3]).double()]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([0.0, 4]).double()]


f = torch.compile(lambda x: x.sum(1, dtype=torch.float64), backend=wrong)
f(torch.tensor([[2**62, -(2**62), 3], [1, 1, 1]]))
