"""The slope of hardsigmoid may be more exact than eager's, and not less so than float32."""

import torch


def with_slope(slope):
    return lambda x: [torch.nn.functional.hardsigmoid(x.detach()) + (x - x.detach()) * slope]


def right(graph, inputs):
    return with_slope(1 / 6)


def wrong(graph, inputs):
    return with_slope(0.166667)


x = torch.linspace(-2, 2, 9, dtype=torch.float64, requires_grad=True)
torch.compile(lambda x: torch.nn.functional.hardsigmoid(x), backend=wrong)(x).sum().backward()
