"""Two values that are equal by chance may round apart, but a maximum and its source may not."""

import torch


def f(x, y):
    a, b = x * 3, y * 5
    return a >= a.amax(), a < b


def right(graph, _):
    return lambda x, y: [f(x, y)[0], ~f(x, y)[1]]


def wrong(graph, _):
    return lambda x, y: [torch.zeros(2, dtype=torch.bool), f(x, y)[1]]


common = torch.tensor([201.0, 203]).half()
torch.compile(f, backend=wrong)(common * 5, common * 3)
