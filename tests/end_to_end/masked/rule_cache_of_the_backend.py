"""The backend's own lru_cache is keyed too coarsely, and the program uses one as well."""

import functools

import torch

graphs = []


@functools.lru_cache
def compiled(node_count):
    return graphs[-1].forward


def wrong(graph, inputs):
    graphs.append(graph)
    return compiled(len(graph.graph.nodes))


@functools.lru_cache
def factor():
    return 2


torch.compile(lambda x: x * factor(), backend=wrong)(torch.ones(3))
torch.compile(lambda x: x - factor(), backend=wrong)(torch.ones(3))
