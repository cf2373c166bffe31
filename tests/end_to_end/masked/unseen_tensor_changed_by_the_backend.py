"""A backend that tries the graph out on the real inputs, and so changes a buffer twice."""

import torch


def wrong(graph, inputs):
    graph(*inputs)
    return graph.forward


steps = torch.zeros(1)
torch.compile(lambda: steps.add_(1).sum().item(), backend=wrong)()
