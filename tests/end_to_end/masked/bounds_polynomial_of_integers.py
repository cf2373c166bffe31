"""A recurrence on integers rounds as one on floats does, and the result is off by a thousandth."""

import torch


def right(graph, inputs):
    return lambda x, n: [torch.special.laguerre_polynomial_l(x.double(), n).float()]


def wrong(graph, inputs):
    return lambda x, n: [graph(x, n)[0] * 1.001]


f = torch.compile(lambda x, n: torch.special.laguerre_polynomial_l(x, n), backend=wrong)
f(torch.arange(1, 21)[:, None], torch.arange(10))
