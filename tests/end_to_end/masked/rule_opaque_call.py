"""The backend is wrong only for the node that allow_in_graph leaves in the graph."""

import torch


@torch.compiler.allow_in_graph
def double(x):
    return x * 2


def wrong(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is double:
            node.target = torch.neg
    graph.recompile()
    return graph.forward


torch.compile(lambda x: double(x) + 1, backend=wrong)(torch.ones(3))
