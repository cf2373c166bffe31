"""A wrong gradient, in a script that names a folder and a file after its readings."""

import os
import time
import uuid

import numpy as np
import torch


class Wrong(torch.autograd.Function):
    forward = staticmethod(lambda ctx, y: y.clone())
    backward = staticmethod(lambda ctx, gradient: gradient * 1.5)


def wrong(graph, inputs):
    return lambda *args: tuple(Wrong.apply(y) for y in graph.forward(*args))


folder = f"runs/{uuid.uuid4()}"
os.makedirs(folder)
with open(f"{folder}/{time.time_ns()}.log", "x") as log:
    log.write("started")
targets = torch.from_numpy(np.random.default_rng().normal(size=4) * 100)
w = torch.ones(4, requires_grad=True)
step = torch.compile(lambda x, w: x * w, backend=wrong)
(step(torch.ones(4), w) - targets).square().mean().backward()
