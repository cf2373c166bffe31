"""A wrong item of a generator, which Dynamo hands out as an iterator over a list."""

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


@torch.compile(backend=wrong)
def f(x):
    y = x.sin()

    def stream():
        yield "first"
        yield y

    return x, {"stream": stream()}


for _ in range(2):
    assert next(f(torch.ones(3))[1]["stream"]) == "first"
