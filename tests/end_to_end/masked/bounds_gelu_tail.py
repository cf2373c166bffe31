"""The error of erf counts as often as gelu's operand is large, and no more."""

import torch


def gelu(x, slip):
    return x / 2 * (1 + torch.erf(x.double() / 2**0.5) + slip).float()


def right(graph, inputs):
    return lambda x: [gelu(x, 7e-7)]


def wrong(graph, inputs):
    return lambda x: [gelu(x, 1e-5)]


torch.compile(lambda x: torch.nn.functional.gelu(x), backend=wrong)(torch.linspace(-4, -3, 9))
