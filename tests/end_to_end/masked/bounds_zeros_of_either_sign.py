"""A shrunk value and -0.0 + 0 may be either zero, and 0.0 + 0 may not."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x, zeros: [1 / -F.softshrink(x), 1 / zeros]


def wrong(graph, inputs):
    return lambda x, zeros: [1 / F.softshrink(x), 1 / -zeros]


def invert(x, zeros):
    return 1 / F.softshrink(x), 1 / (zeros + 0)


torch.compile(invert, backend=wrong)(torch.tensor([-0.25, 0.25]), torch.tensor([-0.0, 0.0]))
