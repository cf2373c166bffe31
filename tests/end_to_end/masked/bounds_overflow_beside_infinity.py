"""Eager overflows on its way to an infinity and gets NaN. The infinity is right, with its sign."""

import torch


def shifted(x, y):
    return torch.where(x > 1, torch.rsub(x, y, alpha=3), 1.0).half()


def right(graph, inputs):
    return lambda x, y: [shifted(x.float(), y.float())]


def wrong(graph, inputs):
    return lambda x, y: [shifted(x.float(), -y.float())]


x = torch.tensor([1, 32767], dtype=torch.int16)
torch.compile(shifted, backend=wrong)(x, torch.tensor([0, torch.inf]).half())
