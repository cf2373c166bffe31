"""A wrong result that depends on the clock, which the backend reads through the same line."""

import time

import torch


def now():
    return time.perf_counter()


def right(graph, inputs):
    now()
    return graph.forward


def wrong(graph, inputs):
    now()
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


@torch.compile(backend=wrong)
def f(x):
    return x * (now() * 1e6 % 1000)


f(torch.ones(3))
