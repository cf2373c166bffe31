"""A negative zero may come out of a limit of zero with either sign, and -1 only as that limit."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([torch.inf, torch.inf, 1])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([torch.inf, -torch.inf, 1])]


torch.compile(lambda x: 1 / x.clamp(0, 6), backend=wrong)(torch.tensor([-0.0, -1, 1]))
