"""A product of matrices keeps the rounding of its factors, however small they are."""

import torch


def right(graph, _):
    return lambda x, w: [(x / 3).nextafter(x).exp() @ w]


def wrong(graph, _):
    return lambda x, w: [(x / 3).exp() @ w * 1.001]


x = torch.tensor([[-2000.0, -2001], [1, 2]], dtype=torch.float64)
torch.compile(lambda x, w: (x / 3).exp() @ w, backend=wrong)(x, torch.rand(2, 2).double())
