"""Hugely negative scores that are far apart keep their own errors in a log_softmax."""

import torch


def right(graph, inputs):
    return lambda x: [(x * (1 / 7)).log_softmax(-1)]


def wrong(graph, inputs):
    return lambda x: [(x / 7).log_softmax(-1) * 1.001]


torch.compile(lambda x: (x / 7).log_softmax(-1), backend=wrong)(torch.tensor([-4886e3, -49e5]))
