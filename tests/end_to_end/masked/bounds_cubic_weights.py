"""A bicubic weight near zero lets in some of a huge pixel, and a far result is a thousandth off."""

import torch
import torch.nn.functional as F
from torch._decomp.decompositions import grid_sampler_2d


def right(graph, inputs):
    return lambda x, grid: [grid_sampler_2d(x, grid, 2, 0, False)]


def wrong(graph, inputs):
    return lambda x, grid: [
        grid_sampler_2d(x, grid, 2, 0, False) * (1 + 1e-3 * (grid[..., 0] > 0.5))
    ]


x = torch.ones(1, 1, 31, 31)
x[0, 0, 15, 17] = 1e9
grid = torch.zeros(1, 1, 33, 2)
grid[0, 0, :, 0] = torch.cat([torch.linspace(1e-5, 2e-4, 32), torch.tensor([0.7])])
f = torch.compile(lambda x, grid: F.grid_sample(x, grid, "bicubic", "zeros", False), backend=wrong)
f(x, grid)
