"""The backend makes its own dropout masks, and is 3% off after the product that follows."""

import torch
import torch.nn.functional as F


def with_own_masks(graph, scale):
    def dropout(x, p, *_):
        return x * (torch.rand_like(x) > p) * (scale / (1 - p))

    for node in graph.graph.nodes:
        if node.target is F.dropout:
            node.target = dropout
    graph.recompile()
    return graph.forward


def right(graph, inputs):
    return with_own_masks(graph, 1)


def wrong(graph, inputs):
    return with_own_masks(graph, 1.03)


x, weight = torch.randn(8, 64, requires_grad=True), torch.randn(64, 4)
torch.compile(lambda x, w: F.dropout(x, 0.2) @ w, backend=wrong)(x, weight).sum().backward()
