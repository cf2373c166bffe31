"""A cast out of range may give any integer, with which a product may overflow and become NaN."""

import torch


def saturating(error):
    # A graph takes its inputs in the order of their first use.
    return lambda y, x, scale: [x @ y.clamp(-128, 127) * scale + error]


def right(graph, inputs):
    return saturating(0)


def wrong(graph, inputs):
    return saturating(torch.tensor([0, 1]).half())


def f(x, y, scale):
    return x @ y.to(torch.int8).half() * scale


x, y = torch.tensor([[1000.0]]).half(), torch.tensor([[257.0, 1]]).half()
torch.compile(f, backend=wrong)(x, y, torch.tensor([0, 2**-10]).half())
