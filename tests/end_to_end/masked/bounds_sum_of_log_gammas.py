"""The terms of mvlgamma may be added in any order, and here their sum is off by 1e-4."""

import math

import torch


def right(graph, inputs):
    return lambda x: [sum((x - k / 2).lgamma() for k in range(5)) + 5 * math.log(math.pi)]


def wrong(graph, inputs):
    return lambda x: [x.mvlgamma(5) + 1e-4]


torch.compile(lambda x: x.mvlgamma(5), backend=wrong)(torch.arange(-2.99, 3, 0.0137))
