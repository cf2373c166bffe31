"""fmod may be computed from the quotient, unless that loses most of the divisor."""

import torch


def by_division(x, y):
    return x - (x / y).trunc() * y


def right(graph, inputs):
    return lambda x, y: [torch.where(x < 100, by_division(x, y), x.fmod(y))]


def wrong(graph, inputs):
    return lambda x, y: [by_division(x, y)]


f = torch.compile(lambda x, y: x.fmod(y), backend=wrong)
f(torch.tensor([8.478374, 7.950587, 1e9]), torch.tensor([0.7130395, 0.101, 7]))
