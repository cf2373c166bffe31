"""An incomplete gamma function is 1 minus the other, and the result is off by a thousandth."""

import torch


def right(graph, inputs):
    return lambda a, x: [1 - torch.igammac(a, x)]


def wrong(graph, inputs):
    return lambda a, x: [(1 - torch.igammac(a, x)) * 1.001]


f = torch.compile(lambda a, x: torch.igamma(a, x), backend=wrong)
a = torch.linspace(0.5, 9, 2000)
f(a, a * torch.linspace(2, 0.5, 2000))
