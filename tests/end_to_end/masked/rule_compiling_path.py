"""The backend is wrong for an operator that only the path for the compiler uses."""

import torch


def wrong(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is torch.sin:
            node.target = torch.cos
    graph.recompile()
    return graph.forward


def f(x):
    return torch.sin(x) if torch.compiler.is_compiling() else x * 2


torch.compile(f, backend=wrong)(torch.ones(3))
