"""A sigmoid may be computed from tanh, unless that loses all of a small value."""

import torch


def from_tanh(above):
    return lambda x: [torch.where(x > above, (x / 2).tanh() / 2 + 0.5, x.sigmoid())]


def right(graph, inputs):
    return from_tanh(-7)


def wrong(graph, inputs):
    return from_tanh(-30)


torch.compile(lambda x: x.sigmoid(), backend=wrong)(torch.linspace(-20, 5, 200))
