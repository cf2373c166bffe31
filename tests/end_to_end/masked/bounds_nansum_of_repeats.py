"""A running total of repeated terms drifts, also in nansum. An error of 1% is no such drift."""

import itertools

import torch


def total(x):
    return x.nansum()


def right(graph, inputs):
    return lambda x: [list(itertools.accumulate(x))[-1]]


def wrong(graph, inputs):
    return lambda x: [list(itertools.accumulate(x))[-1] * 1.01]


torch.compile(total, backend=wrong)(torch.tensor([2.7, -2.6]).repeat_interleave(100))
