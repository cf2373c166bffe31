"""A quotient is rounded to bfloat16 before it is added, and is 5% too large."""

import torch


def right(graph, inputs):
    return lambda x, y, z: [x + y / z * 3]


def wrong(graph, inputs):
    return lambda x, y, z: [x + y / z * 3.15]


torch.manual_seed(0)
f = torch.compile(lambda x, y, z: torch.addcdiv(x, y, z, value=3), backend=wrong)
f(*torch.randn(3, 500).bfloat16())
