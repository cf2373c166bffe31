"""A write that meets a bad index may be half done, and must leave other tensors alone."""

import contextlib

import torch


def right(graph, _):
    return lambda x, index, y: graph(x.clone(), index, y)


def wrong(graph, _):
    return lambda x, index, y: graph(x.clone(), index, y.zero_())


def scatter(x, index, y):
    x.scatter_add_(0, index, y)


with contextlib.suppress(RuntimeError):
    torch.compile(scatter, backend=wrong)(torch.zeros(3), torch.tensor([0, 1, 7]), torch.ones(3))
