"""Sums that equal each other are bounded as tightly as one of them."""

import torch


def total(x):
    return (x[:, None] * 1.1).expand(-1, 8).sum(0)


def wrong(graph, inputs):
    return lambda x: [total(x) + 6]


torch.compile(total, backend=wrong)(torch.randn(4096, generator=torch.manual_seed(0)).bfloat16())
