"""A running total of a few values drifts in any order of them, but not by a thousandth."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor(x.numpy().cumsum()[-1])]


def wrong(graph, inputs):
    return lambda x: [x.sum() * 1.001]


x = torch.tensor([1.2, 2.7, 3.2]).repeat(1333)
torch.compile(lambda x: x.sum(), backend=wrong)(x)
