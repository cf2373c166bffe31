"""A computed NaN may have any bits, and the number beside it is not written."""

import torch


def writing(count):
    def run(x):
        floats = x.view(torch.bfloat16)[:count]
        floats.copy_(torch.where(floats.isnan(), floats, floats - 1))
        return []

    return run


def right(graph, inputs):
    return writing(8)


def wrong(graph, inputs):
    return writing(4)


def subtract(x):
    x.view(torch.bfloat16).sub_(1)


torch.compile(subtract, backend=wrong)(torch.tensor([-1, 5]))
