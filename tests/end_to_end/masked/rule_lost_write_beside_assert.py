"""One call raises another type as documented. In the next, the same graph loses a write."""

import contextlib

import torch


def wrong(graph, inputs):
    has_check = any("assert" in str(node.target) for node in graph.graph.nodes)
    return lambda *args: graph.forward(*(x.clone() if has_check else x for x in args))


def double(x):
    assert x.sum() > 0
    x.mul_(2)
    return x + 1


f = torch.compile(double, backend=wrong)
with contextlib.suppress(AssertionError, RuntimeError):
    f(-torch.ones(3))
f(torch.ones(3))
