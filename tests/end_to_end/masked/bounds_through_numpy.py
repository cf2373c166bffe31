"""A factor of 1.0001 on what NumPy makes of a sum that cancels."""

import numpy as np
import torch


def right(graph, inputs):
    return lambda x: [y.flip(0) for y in graph.forward(x.flip(0))]


def wrong(graph, inputs):
    correct = right(graph, inputs)
    return lambda *args: [y * 1.0001 if y.dim() else y for y in correct(*args)]


def f(x):
    values = np.exp(x.numpy())
    return values - values.mean()


torch.compile(f, backend=wrong)(torch.randn(500))
