"""A product's running total may overflow on its way to a sum that does not."""

import torch


def in_another_order(error):
    return lambda x, y: [sum((x * y.T).T[[0, 2, 1]])[:, None] * error]


def right(graph, inputs):
    return in_another_order(1)


def wrong(graph, inputs):
    return in_another_order(1.001)


def f(x, y):
    return x @ y


x = torch.tensor([[3e38, -3e38, 3e38], [1e30, 2e30, 3e30]])
torch.compile(f, backend=wrong)(x, torch.ones(3, 1))
