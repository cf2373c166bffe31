"""One result is off by 1%, beside a count that rounding changes."""

import torch


def right(graph, inputs):
    def in_float64(*args):
        results = graph.forward(*(x.double() if x.is_floating_point() else x for x in args))
        return [y.float() if y.is_floating_point() else y for y in results]

    return in_float64


def wrong(graph, inputs):
    correct = right(graph, inputs)
    return lambda *args: [y * 1.01 if y.dim() else y for y in correct(*args)]


def f(x):
    return x.sin(), ((x + 1e8) - 1e8 > 0).sum().item()


torch.compile(f, backend=wrong)(torch.rand(16))
