"""Huge scores may tie after rounding, and a score that is far below them gets weight."""

import torch


def right(graph, inputs):
    return lambda x, y: [torch.tensor([0.5, 0.5, 0])]


def wrong(graph, inputs):
    return lambda x, y: [torch.tensor([0.5, 0.4, 0.1])]


f = torch.compile(lambda x, y: (x * y).softmax(0), backend=wrong)
f(torch.tensor([1e9, 1e9 + 64, 5e8]), torch.full([3], 1.1e9))
