"""The mean that var_mean gives for an infinite row may be NaN, but no sum with it is a number."""

import torch


def total(rows):
    return torch.var_mean(rows, 1)[1].sum()


def right(graph, inputs):
    return lambda rows: [rows.mean(1).sum()]


def wrong(graph, inputs):
    return lambda rows: [rows.mean(1).nan_to_num(0, 0, 0).sum()]


torch.compile(total, backend=wrong)(torch.tensor([[torch.inf, 1.0, 2.0], [3.0, 4.0, 5.0]]))
