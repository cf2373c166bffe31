"""The larger of two zeros may have either sign, and a zero without a rival may not."""

import torch


def right(graph, inputs):
    return lambda x: [1 / (x.amax(0) * torch.tensor([-1, 1]))]


def wrong(graph, inputs):
    return lambda x: [1 / -x.amax(0)]


torch.compile(lambda x: 1 / x.amax(0), backend=wrong)(torch.tensor([[0.0, 0.0], [-0.0, -1.0]]))
