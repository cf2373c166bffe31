"""Rounding can change which value of a row is the commonest, but it stays within the row."""

import torch


def right(graph, _):
    return lambda x: [(x / 3 + 0.1 + torch.tensor([3e-8, 0, 0, 0])).mode(0).values]


def wrong(graph, _):
    return lambda x: [(x / 3 + 0.1).amax(0) + 0.01]


x = torch.tensor([1.0, 1, 4, 4])
torch.compile(lambda x: (x / 3 + 0.1).mode(0).values, backend=wrong)(x)
