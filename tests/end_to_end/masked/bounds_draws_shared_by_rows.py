"""All rows share one dropout mask. The right backend draws too many numbers, and leaves some."""

import torch
import torch.nn.functional as F


def with_noise(graph, noise):
    def dropout(x, p, *_):
        return x * (noise(x) > p) / (1 - p)

    for node in graph.graph.nodes:
        if node.target is F.dropout:
            node.target = dropout
    graph.recompile()
    return graph.forward


def right(graph, inputs):
    return with_noise(graph, lambda x: torch.rand(len(x) + 1, x.shape[1])[1:])


def wrong(graph, inputs):
    return with_noise(graph, lambda x: torch.rand(x.shape[1]))


torch.compile(lambda x: F.dropout(x + 1, 0.5), backend=wrong)(torch.randn(32, 32))
