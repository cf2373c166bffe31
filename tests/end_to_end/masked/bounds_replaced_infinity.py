"""A mean may be infinite or NaN, and `nan_to_num` makes a number of its own of each."""

import torch


def right(graph, inputs):
    return lambda x: [x.mean(1).nan_to_num()]


def wrong(graph, inputs):
    return lambda x: [x.mean(1).nan_to_num(posinf=1)]


def f(x):
    return torch.var_mean(x, 1)[1].nan_to_num()


torch.compile(f, backend=wrong)(torch.tensor([[torch.inf, 1, 2], [1, 2, 3]]))
