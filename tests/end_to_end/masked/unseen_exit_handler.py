"""A wrong result in a call from an exit handler, after another handler has failed."""

import atexit

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


f = torch.compile(lambda x: x * 2, backend=wrong)
atexit.register(f, torch.ones(3))
atexit.register(lambda: 1 / 0)
atexit.unregister(atexit.register(torch.compile(lambda: torch.ones(1), backend="eager")))
