"""A mean that is merged with that of one large term loses a rounding of that term, and no more."""

import torch


def merged(x):
    return x[-1] + (x[:-1].mean() - x[-1]) * ((len(x) - 1) / len(x))


def right(graph, inputs):
    return lambda x: [merged(x)]


def wrong(graph, inputs):
    return lambda x: [merged(x) + 1e-14]


x = torch.zeros(131138, dtype=torch.float64)
x[-1] = 1.5
torch.compile(lambda x: torch.var_mean(x)[1], backend=wrong)(x)
