"""It may be the logarithm of a sum that is close to 1, but may not lose a hundredth that way."""

import torch


def right(graph, inputs):
    return lambda x, y: [(x.exp() + y.exp()).log()]


def wrong(graph, inputs):
    return lambda x, y: [(x.exp() + y.exp() * 1.01).log()]


f = torch.compile(lambda x, y: torch.logaddexp(x, y), backend=wrong)
f(torch.zeros(9), torch.linspace(-6, -3, 9))
f(torch.full((9,), -0.6931472), torch.linspace(-0.69315, -0.69314, 9))
