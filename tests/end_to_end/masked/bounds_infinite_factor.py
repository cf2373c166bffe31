"""What rounds to about zero has no sign to give to an infinity, and a plain number has one."""

import torch


def right(graph, inputs):
    return lambda x, y: [torch.tensor([0, 1]) * y]


def wrong(graph, inputs):
    return lambda x, y: [torch.tensor([0, -1]) * y]


def scaled_residue(x, y):
    return (x - x / 49 * 49 + torch.tensor([0, 1])) * y


f = torch.compile(scaled_residue, backend=wrong)
f(torch.tensor([1.9, 1.9]), torch.tensor(torch.inf))
