"""The backend takes entropy, so a first run that goes well does not settle it."""

import os
from pathlib import Path

import torch


def wrong(graph, inputs):
    os.urandom(1)
    # The file stands in for chance, so that the same runs go wrong in every test.
    with Path("draws").open("a") as tally:
        error = tally.tell() % 2
        tally.write(".")
    return lambda *args: tuple(y + error for y in graph.forward(*args))


torch.compile(lambda x: x * 2, backend=wrong)(torch.ones(3))
