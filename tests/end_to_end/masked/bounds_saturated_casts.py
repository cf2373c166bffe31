"""Casts that are out of range may all saturate, and a column that is in range is wrong."""

import torch


def right(graph, inputs):
    return lambda x: [x.clamp(-128, 127).trunc().sum(0)]


def wrong(graph, inputs):
    return lambda x: [x.clamp(-128, 127).ceil().sum(0)]


f = torch.compile(lambda x: x.to(torch.int8).float().sum(0), backend=wrong)
f(torch.tensor([1000.5, 3.5]).repeat(64, 1))
