"""The squares of a variance overflow in one row, and the other row is infinite too."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([torch.inf, 1])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([torch.inf, torch.inf])]


f = torch.compile(lambda x: x.var(1, correction=0), backend=wrong)
f(torch.tensor([[1.5e19, -1.5e19], [1, -1]]))
