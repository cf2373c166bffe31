"""A wrong result, in a script that refuses a name that it has used before."""

import os
import uuid

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 1 for y in graph.forward(*args))


folder = f"run-{uuid.uuid4()}"
assert not os.path.exists(folder)
os.mkdir(folder)
torch.compile(lambda x: x * 2, backend=wrong)(torch.ones(3))
