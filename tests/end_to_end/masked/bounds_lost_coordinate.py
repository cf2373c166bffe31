"""A coordinate that is reflected a billion times may land anywhere, and a near one may not."""

import torch
import torch.nn.functional as F


def sampled(x, grid):
    return F.grid_sample(x, grid, "bilinear", "reflection", True)


def right(graph, inputs):
    return lambda x, grid: [sampled(x, grid.where(grid < 9, 0.3))]


def wrong(graph, inputs):
    return lambda x, grid: [sampled(x, grid.where(grid < 2, 0.3))]


x = torch.arange(25.0).view(1, 1, 5, 5)
torch.compile(sampled, backend=wrong)(x, torch.tensor([[[[2.0**30, -1], [5.2, -1], [0.1, 0.2]]]]))
