"""The kept logits are off by 1%, beside elements of -1e9."""

import torch


def right(graph, inputs):
    def in_float64(*args):
        results = graph.forward(*(x.double() if x.is_floating_point() else x for x in args))
        return [y.float() if y.is_floating_point() else y for y in results]

    return in_float64


def wrong(graph, inputs):
    return lambda *args: [torch.where(y > -1e8, y * 1.01, y) for y in graph.forward(*args)]


f = torch.compile(lambda x, banned: (x.exp() - 1).masked_fill(banned, -1e9), backend=wrong)
f(torch.randn(64), torch.arange(64) > 2)
