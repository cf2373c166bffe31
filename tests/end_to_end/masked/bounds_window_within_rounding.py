"""A sum that cancels may fall into the window in which hardtanh has a slope. An exact one not."""

import torch
import torch.nn.functional as F


def right(graph, _):
    return lambda x: [F.hardtanh(x.sum(1) + torch.tensor([1.0, 0]), 0.5, 1.5)]


def wrong(graph, _):
    return lambda x: [F.hardtanh(x.sum(1), 0.5, 1.5) + (x - x.detach())[:, 0] * torch.arange(2)]


x = torch.tensor([[1e9, 1e-4, -1e9], [0.125, 0, 0]], requires_grad=True)
torch.compile(lambda x: F.hardtanh(x.sum(1), 0.5, 1.5), backend=wrong)(x).sum().backward()
