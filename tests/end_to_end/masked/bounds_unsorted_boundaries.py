"""Boundaries that are out of order give any bucket, and sorted ones give just one."""

import torch


def buckets(x, edges):
    return torch.bucketize(x, edges), torch.bucketize(x, edges.sort().values)


def right(graph, inputs):
    return lambda x, edges: [(edges < x[:, None]).sum(1) for _ in range(2)]


def wrong(graph, inputs):
    return lambda x, edges: [(edges <= x[:, None]).sum(1) for _ in range(2)]


torch.compile(buckets, backend=wrong)(torch.tensor([1.0, 2.5]), torch.tensor([3.0, 0, 4, 1, 2]))
