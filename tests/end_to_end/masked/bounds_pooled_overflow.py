"""NaNs that only float32 has may each give a window's index, and another window's is wrong."""

import torch
import torch.nn.functional as F


def pooled(x):
    return F.max_pool2d(x, 2, return_indices=True)[1]


def right(graph, inputs):
    return lambda x: [pooled((x * x - x * x + x).nan_to_num(1e9))]


def wrong(graph, inputs):
    return lambda x: [pooled((x * x - x * x - x).nan_to_num(1e9))]


f = torch.compile(lambda x: pooled(x * x - x * x + x), backend=wrong)
f(torch.tensor([[[1e20, 1.0, 2.0, 3.0], [4.0, 2e20, 5.0, 6.0]]]))
