"""The backend is wrong in two compilations of three, like a race. The set has no part in it."""

from pathlib import Path

import torch


def wrong(graph, inputs):
    # The file outlives the process, and makes the runs that go wrong the same in every test.
    with Path("compilations").open("a") as tally:
        error = int(tally.tell() % 3 != 1)
        tally.write(".")
    return lambda *args: tuple(y + error for y in graph.forward(*args))


def f(x):
    return x * len({1, 2})


torch.compile(f, backend=wrong)(torch.ones(3))
