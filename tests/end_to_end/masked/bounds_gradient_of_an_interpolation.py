"""A rounded coordinate gives a trace of a gradient to a neighbour, and here it gives 0.1%."""

import torch
import torch.nn.functional as F


def resampling(shift):
    def run(x):
        places = (torch.arange(7) + 0.5) * (31 / 7) - 0.5 + shift
        left, share = places.floor().long(), places.frac()
        return [x[..., left] * (1 - share) + x[..., left + 1] * share]

    return run


def right(graph, inputs):
    return resampling(1e-6)


def wrong(graph, inputs):
    return resampling(1e-3)


f = torch.compile(lambda x: F.interpolate(x, 7, mode="linear"), backend=wrong)
f(torch.ones(1, 2, 31, requires_grad=True)).sum().backward()
