"""The backend drops an assert. The rule covers only an error of another type."""

import torch


def wrong(graph, inputs):
    for node in list(graph.graph.nodes):
        if "assert" in str(node.target):
            graph.graph.erase_node(node)
    graph.recompile()
    return graph.forward


def f(x):
    assert (x > 0).all(), "negative"
    return x * 2


for step in f, torch.compile(f, backend=wrong):
    try:
        print(step(-torch.ones(3)))
    except (AssertionError, RuntimeError):
        print("refused")
