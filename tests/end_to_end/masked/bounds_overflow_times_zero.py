"""Eager overflows in float16 and then multiplies by zero. A wider kernel gets 0, and not 1."""

import torch


def right(graph, inputs):
    return lambda x, y: [(x.float().sinh() * y).half()]


def wrong(graph, inputs):
    return lambda x, y: [(x.float().sinh() * y + 1).half()]


f = torch.compile(lambda x, y: x.sinh() * y, backend=wrong)
f(torch.tensor([24.0, 26.0]).half(), torch.zeros(2).half())
