"""Normal noise becomes uniform. The right backend makes it from uniform numbers, reordered."""

import torch


def with_noise(graph, noise):
    for node in graph.graph.nodes:
        if node.target is torch.randn_like:
            node.target = noise
    graph.recompile()
    return graph.forward


def right(graph, inputs):
    def noise(x):
        return torch.special.ndtri(torch.rand_like(x).double()).float().flip(0)

    return with_noise(graph, noise)


def wrong(graph, inputs):
    return with_noise(graph, torch.rand_like)


torch.compile(lambda mean: mean + torch.randn_like(mean), backend=wrong)(torch.randn(16, 8))
