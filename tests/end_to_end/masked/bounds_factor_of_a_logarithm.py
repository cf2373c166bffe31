"""`xlogy` is 0 for a factor of 0 and NaN for one that has been rounded away from it."""

import torch


def with_zero_mean(error):
    return lambda x, y: [torch.zeros(()).xlogy(y) + error]


def right(graph, inputs):
    return with_zero_mean(0)


def wrong(graph, inputs):
    return with_zero_mean(torch.tensor([0, 1e-3]))


def f(x, y):
    return (x / 3).sum().xlogy(y)


torch.compile(f, backend=wrong)(torch.tensor([1.0, 4, 7, -12]), torch.tensor([-1.0, 2]))
