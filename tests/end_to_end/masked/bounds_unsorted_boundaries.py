"""A row of boundaries that is out of order gives any place, and a sorted one gives just one."""

import torch


def right(graph, inputs):
    return lambda edges, x: [(edges[:, None] < x[..., None]).sum(2)]


def wrong(graph, inputs):
    return lambda edges, x: [(edges[:, None] <= x[..., None]).sum(2)]


edges, x = torch.tensor([[3.0, 0, 4, 1, 2], [0, 1, 2, 3, 4]]), torch.tensor([[1.0, 2.5]] * 2)
torch.compile(lambda edges, x: torch.searchsorted(edges, x), backend=wrong)(edges, x)
