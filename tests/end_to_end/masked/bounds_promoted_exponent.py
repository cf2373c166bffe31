"""A huge odd exponent is even as a float32, and here a small odd one loses its sign too."""

import torch


def right(graph, inputs):
    return lambda x: [torch.pow(-0.5, x).mean(1)]


def wrong(graph, inputs):
    return lambda x: [torch.pow(0.5, x).mean(1)]


f = torch.compile(lambda x: torch.var_mean(torch.pow(-0.5, x), 1)[1], backend=wrong)
f(torch.tensor([[1 - 2**31, 2], [3, 2]], dtype=torch.int32))
