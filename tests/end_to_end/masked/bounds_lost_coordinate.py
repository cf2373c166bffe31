"""A coordinate that is reflected a billion times may land anywhere, and a near one may not."""

import torch
import torch.nn.functional as F


def sampled(x, grid):
    return F.grid_sample(x, grid, "bilinear", "reflection", True)


def right(graph, inputs):
    return lambda x, grid: [sampled(x, grid.where(grid < 9, 0.2))]


def wrong(graph, inputs):
    return lambda x, grid: [sampled(x, grid.where(grid < 2, 0.2))]


x = torch.ones(1, 1, 2, 41).index_fill(3, torch.tensor(24), 90)
torch.compile(sampled, backend=wrong)(x, torch.tensor([[[[1e9, -1], [5.2, -1], [0.1, 0.2]]]]))
