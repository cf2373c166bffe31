"""A wrong tensor in the middle of a very long result."""

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


@torch.compiler.disable
def padded(y):
    return [0] * 200_000 + [y] + [0] * 200_000


torch.compile(lambda x: padded(x.sin()), backend=wrong)(torch.ones(3))
