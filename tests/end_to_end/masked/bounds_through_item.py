"""A factor of 1.00005 on a result that depends on a number read from a tensor."""

import torch


def right(graph, inputs):
    def in_float64(*args):
        results = graph.forward(*(x.double() if x.is_floating_point() else x for x in args))
        return [y.float() if y.is_floating_point() else y for y in results]

    return in_float64


def wrong(graph, inputs):
    correct = right(graph, inputs)
    return lambda *args: [y * 1.00005 if y.dim() else y for y in correct(*args)]


def f(x):
    scale = 1 / (x * 0.1).exp().sum().item()
    return x * scale


torch.compile(f, backend=wrong)(torch.randn(16))
