"""A sum of negative zeros may have either sign, and one with a positive zero among them may not."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([-torch.inf, torch.inf])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([-torch.inf, -torch.inf])]


torch.compile(lambda x: 1 / x.sum(1), backend=wrong)(torch.tensor([[-0.0, -0.0], [-0.0, 0.0]]))
