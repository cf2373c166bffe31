"""A sum that cancels may have any angle against a negative number, and a clear sum has one."""

import torch


def right(graph, inputs):
    return lambda x, y: [torch.tensor([-2.03, 1.5708296])]


def wrong(graph, inputs):
    return lambda x, y: [torch.tensor([-2.03, -1.5708296])]


x = torch.tensor([[1e9, 1e-4, -1e9, 1e-4], [1, 1, 0.5, 0.5]])
torch.compile(lambda x, y: x.sum(1).atan2(y), backend=wrong)(x, torch.tensor(-1e-4))
