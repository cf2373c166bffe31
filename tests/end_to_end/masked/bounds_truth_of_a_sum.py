"""A sum that cancels may be zero, and so is one that does not."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([False, True])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([False, False])]


f = torch.compile(lambda x: x.sum(1).bool(), backend=wrong)
f(torch.tensor([[1e9, -1e9, 1], [1, 1, 1]]))
