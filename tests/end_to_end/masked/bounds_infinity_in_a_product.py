"""An infinity meets a factor that may be zero, and a finite row of the product is wrong."""

import torch


def right(graph, inputs):
    return lambda y, x: [torch.tensor([[torch.nan], [2]])]


def wrong(graph, inputs):
    return lambda y, x: [torch.tensor([[torch.nan], [torch.nan]])]


f = torch.compile(lambda y, x: y.sum(0).mT.matmul(x).mT, backend=wrong)
y = torch.tensor([[[1e9], [2]], [[-1e9], [0]], [[1], [0]]])
f(y, torch.tensor([[torch.inf, 0], [1, 1]]))
