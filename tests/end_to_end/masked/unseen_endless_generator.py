"""A wrong item of a generator that never ends, and that logs each step."""

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


log = []


def stream(y):
    while True:
        log.append("step")
        yield y


@torch.compile(backend=wrong)
def f(x):
    y = x.sin()
    torch._dynamo.graph_break()  # Dynamo gives up the frame that returns an endless generator.
    return stream(y)


items = f(torch.ones(3))
assert log == []
next(items)
assert log == ["step"]
