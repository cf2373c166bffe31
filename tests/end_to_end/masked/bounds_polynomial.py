"""A recurrence rounds in each of its steps, and the result is off by a billionth."""

import torch


def hermite(x, degree):
    lower, value = torch.ones_like(x), x
    for step in range(1, degree):
        lower, value = value, x * value - step * lower
    return value


def right(graph, inputs):
    return lambda x: [hermite(x, 60)]


def wrong(graph, inputs):
    return lambda x: [hermite(x, 60) * (1 + 1e-9)]


f = torch.compile(lambda x: torch.special.hermite_polynomial_he(x, 60), backend=wrong)
f(torch.linspace(-30, 30, 2000, dtype=torch.float64))
