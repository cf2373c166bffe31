"""A remainder is NaN if rounding takes its divisor to zero. Another divisor is no excuse."""

import torch


def in_another_order(error):
    return lambda x, terms: [x.fmod(sum(terms.T[[0, 2, 1]])) * torch.tensor([1, error])]


def right(graph, inputs):
    return in_another_order(1)


def wrong(graph, inputs):
    return in_another_order(torch.nan)


def f(x, terms):
    return x.fmod(terms.sum(1))


torch.compile(f, backend=wrong)(
    torch.tensor([5.0, 5]), torch.tensor([[1e9, -1e9, 0.3], [1, 2, 0.5]])
)
