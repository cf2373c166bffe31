"""Coordinates of a grid round either way, and are a thousandth off."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x, grid: [F.grid_sample(x, grid + 1 - 1, align_corners=False)]


def wrong(graph, inputs):
    return lambda x, grid: [F.grid_sample(x, grid + 1e-3, align_corners=False)]


torch.manual_seed(0)
f = torch.compile(lambda x, grid: F.grid_sample(x, grid, align_corners=False), backend=wrong)
f(torch.randn(1, 2, 20, 20), torch.randn(1, 9, 9, 2) / 2)
