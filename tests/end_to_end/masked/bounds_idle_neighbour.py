"""An infinite neighbour whose weight is zero may be passed over, but the sample itself counts."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x: [x[..., ::2].clone()]


def wrong(graph, inputs):
    return lambda x: [x[..., ::2] * torch.tensor([1.01, 1, 1])]


x = torch.tensor([[[1.5, torch.inf, 2, 3, 4]]])
torch.compile(lambda x: F.interpolate(x, 3, mode="linear", align_corners=True), backend=wrong)(x)
