"""Eager's attention can give numbers for a query of NaN. Another row is a hundredth off."""

import torch
import torch.nn.functional as F


def attend(query, key, weight):
    return F.scaled_dot_product_attention(query, key, key)[0, 0].sigmoid() @ weight


def widened(query, key, weight):
    rows = F.scaled_dot_product_attention(query, key, key)[0, 0].sigmoid()
    return (rows.double() @ weight.double()).float()


def right(graph, inputs):
    return lambda *tensors: [widened(*tensors)]


def wrong(graph, inputs):
    return lambda *tensors: [widened(*tensors) * torch.tensor([[1], [1.01]])]


query, key = torch.randn(2, 1, 1, 2, 69)
query[0, 0, 0, 23] = torch.nan
torch.compile(attend, backend=wrong)(query, key, torch.randn(69, 200))
