"""A backend that drops `neg`, fails on `abs` and declines `relu`."""

import torch


def backend(graph, inputs):
    names = {node: getattr(node.target, "__name__", node.target) for node in graph.graph.nodes}
    if {"relu", "relu_"} & set(names.values()):
        raise NotImplementedError("there is no kernel for relu")
    if "abs" in names.values():
        raise ValueError("the kernel for absolute values does not fit into its registers")
    for node, name in names.items():
        if name == "neg" and not node.kwargs:
            node.op, node.target = "call_function", torch.clone
    graph.recompile()
    return graph
