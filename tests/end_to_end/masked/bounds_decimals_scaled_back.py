"""A number that is rounded to decimals may be one unit in the last place off, but not thirty."""

import torch


def right(graph, inputs):
    return lambda x: [((x * 1000).round() * 0.001).sin()]


def wrong(graph, inputs):
    return lambda x: [(x + 8e-6).sin()]


torch.compile(lambda x: x.round(decimals=3).sin(), backend=wrong)(torch.tensor([3.125]))
