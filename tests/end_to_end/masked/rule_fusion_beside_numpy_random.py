"""The numbers differ as documented. The graph break that cures that also parts the fused pair."""

import numpy as np
import torch


def wrong(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is torch.cos and getattr(node.args[0], "target", None) is torch.sin:
            node.args = node.args[0].args
    graph.recompile()
    return graph.forward


def f(x):
    y = torch.sin(x)
    noise = torch.from_numpy(np.random.rand(3))
    return torch.cos(y) + noise


torch.compile(f, backend=wrong)(torch.ones(3))
