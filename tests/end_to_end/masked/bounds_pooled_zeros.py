"""A window with both zeros may give either sign, and one with a single zero may not."""

import torch


def pooled(x):
    return 1 / torch.nn.functional.max_pool2d(x, (1, 2))


def right(graph, inputs):
    return lambda x: [pooled(x) * torch.tensor([-1, 1])]


def wrong(graph, inputs):
    return lambda x: [-pooled(x)]


torch.compile(pooled, backend=wrong)(torch.tensor([[[0.0, -0.0, 0.0, -1.0]]]))
