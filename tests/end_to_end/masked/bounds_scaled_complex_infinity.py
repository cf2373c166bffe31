"""A complex infinity that is scaled may become NaN, and the number beside it may not."""

import torch


def right(graph, inputs):
    return lambda x, y: [x + x / y * 3]


def wrong(graph, inputs):
    return lambda x, y: [x + x / y * torch.nan]


f = torch.compile(lambda x, y: torch.addcdiv(x, x, y, value=3), backend=wrong)
f(torch.tensor([1 + 1j, 2 + 1j]), torch.tensor([0j, 2]))
