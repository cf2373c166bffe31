"""A mean of an infinity may be infinite or NaN. Clamped, it is the limit and no other number."""

import torch


def right(graph, inputs):
    return lambda x: [x.mean(1).clamp(max=1e-3)]


def wrong(graph, inputs):
    return lambda x: [x.mean(1).clamp(max=1.001e-3)]


x = torch.tensor([[torch.inf, 1, 2], [-1, -2, -3]])
torch.compile(lambda x: torch.std_mean(x, 1)[1].clamp(max=1e-3), backend=wrong)(x)
