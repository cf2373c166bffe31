"""A remainder by a rounded number may come from the quotient, and here it is off by 1% of it."""

import torch


def right(graph, inputs):
    return lambda x: [x - (x / 1e-3).floor() * 1e-3]


def wrong(graph, inputs):
    return lambda x: [x % 1e-3 + 1e-5]


x = torch.arange(0.0003, 3, 0.0137)
torch.compile(lambda x: x % 1e-3, backend=wrong)(x[(x % 1e-3 - 5e-4).abs() < 4.5e-4])
