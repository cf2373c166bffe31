"""A quotient is rounded to 16 bits before it is added, and is 5% too large."""

import torch


def right(graph, inputs):
    return lambda x, y, z: [x + y / z * 3]


def wrong(graph, inputs):
    return lambda x, y, z: [x + y / z * 3.15]


torch.manual_seed(0)
f = torch.compile(lambda x, y, z: torch.addcdiv(x, y, z, value=3), backend=wrong)
f(*torch.randn(3, 500).bfloat16())
f(torch.zeros(500).half(), torch.randn(500).half() / 1e4, torch.full([500], 200).half())
