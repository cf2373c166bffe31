"""A row for a query of NaN may be eager's numbers or NaN, after a sum too, but no other number."""

import torch
import torch.nn.functional as F


def attend(query, key, weight):
    rows = F.scaled_dot_product_attention(query, key, key)[0, 0].sigmoid() @ weight
    return F.layer_norm(rows, (200,)).sum(0)


def right(graph, inputs):
    return lambda *tensors: [graph.forward(*tensors)[0] * torch.nan]


def wrong(graph, inputs):
    return lambda *tensors: [graph.forward(*tensors)[0].nan_to_num() + 0.1]


query, key = torch.randn(2, 1, 1, 2, 69)
query[0, 0, 0, 23] = torch.nan
torch.compile(attend, backend=wrong)(query, key, torch.randn(69, 200))
