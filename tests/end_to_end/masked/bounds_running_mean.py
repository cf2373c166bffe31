"""A running mean of whole numbers rounds, and the result is off by a thousandth."""

import torch


def running_mean(x):
    mean = torch.zeros_like(x[:, 0])
    for count, column in enumerate(x.unbind(1), 1):
        mean = mean + (column - mean) / count
    return mean


def right(graph, inputs):
    return lambda x: [running_mean(x)]


def wrong(graph, inputs):
    return lambda x: [running_mean(x) + 1e-3]


f = torch.compile(lambda x: torch.var_mean(x, 1)[1], backend=wrong)
f(torch.randint(-9, 10, (200, 16)).float())
