"""A norm may give NaN or infinity to a pool, and the next channel is off by 1%."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x, mean, weight: [F.avg_pool1d((x - mean[:, None]) * weight[:, None], 2)]


def wrong(graph, inputs):
    return lambda x, mean, weight: right(graph, inputs)(x * 1.01, mean, weight)


def pooled(x, mean, weight):
    return F.avg_pool1d(F.batch_norm(x, mean, torch.ones(2) - 1e-5, weight), 2)


x = torch.tensor([[[1.0, -1.0, 2.0, 3.0], [1.0, 2.0, 3.0, 4.0]]])
torch.compile(pooled, backend=wrong)(x, torch.tensor([torch.inf, 0]), torch.tensor([torch.inf, 1]))
