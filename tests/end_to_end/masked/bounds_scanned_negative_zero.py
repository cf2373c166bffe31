"""A scan may hand on a negative zero with either sign, and another first term only with its own."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([[-torch.inf], [torch.inf], [-1]])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([[-torch.inf], [torch.inf], [1]])]


f = torch.compile(lambda x: 1 / x.logcumsumexp(1), backend=wrong)
f(torch.tensor([[-0.0], [-0.0], [-1]]))
