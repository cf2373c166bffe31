"""A shuffle loses some elements, and repeats others."""

import torch


def with_order(graph, order):
    for node in graph.graph.nodes:
        if node.target is torch.randperm:
            node.target = order
    graph.recompile()
    return graph.forward


def right(graph, inputs):
    return with_order(graph, lambda count: torch.rand(count).argsort())


def wrong(graph, inputs):
    return with_order(graph, lambda count: torch.randint(count, [count]))


torch.compile(lambda x: x.copy_(x[torch.randperm(len(x))]), backend=wrong)(torch.arange(64))
