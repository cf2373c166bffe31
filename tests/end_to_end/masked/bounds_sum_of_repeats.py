"""A plain loop over equal terms rounds each the same way, but does not lose one of them."""

import numpy as np
import torch


def right(graph, inputs):
    return lambda x: [torch.tensor(np.cumsum(x.numpy())[-1])]


def wrong(graph, inputs):
    return lambda x: [x[1:].sum()]


torch.compile(lambda x: x.sum(), backend=wrong)(torch.full((4000,), 1 / 67))
