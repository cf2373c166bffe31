"""A point between an infinity and a number may be infinite or NaN, and here it is a number."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x: [
        torch.where(y.isinf(), torch.nan, y.nan_to_num(torch.inf)) for y in graph.forward(x)
    ]


def wrong(graph, inputs):
    return lambda x: [y.nan_to_num() for y in graph.forward(x)]


def mix(x):
    wider = F.interpolate(x, 3, mode="linear", align_corners=True)
    return wider, torch.lerp(x, x.flip(2), 0.25)


torch.compile(mix, backend=wrong)(torch.tensor([[[torch.inf, 1.0, 2.0, 3.0]]]))
