"""A NaN among the boundaries has no place in their order, which leaves the next row as it is."""

import torch


def right(graph, inputs):
    return lambda *_: [torch.tensor([[0], [1]])]


def wrong(graph, inputs):
    return lambda *_: [torch.tensor([[0], [0]])]


f = torch.compile(lambda rows, x: torch.searchsorted(rows, x), backend=wrong)
f(torch.tensor([[torch.nan, torch.nan], [0, 2]]), torch.ones(2, 1))
