"""A negative base has a power only if rounding has made its exponent whole."""

import torch


def widely(error):
    return lambda x, y, base: [(base.float() ** (x.float() + y) * error).bfloat16()]


def right(graph, inputs):
    return widely(1)


def wrong(graph, inputs):
    return widely(torch.tensor([1, -1]))


def f(x, y, base):
    return base ** (x + y)


arguments = torch.tensor([[48, 1], [0.125, 2], [-1.5, -1.5]]).bfloat16()
torch.compile(f, backend=wrong)(*arguments.clone())
