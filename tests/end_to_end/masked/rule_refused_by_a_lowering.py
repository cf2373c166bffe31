"""A lowering may refuse what eager refuses, but not by failing an assertion of its own."""

import contextlib

import torch
from torch._inductor.exc import LoweringException


def lower(kind):
    try:
        raise kind("out of bounds")
    except kind as error:
        raise LoweringException(error, "gather", [], {}) from None


def right(graph, inputs):
    lower(NotImplementedError)


def wrong(graph, inputs):
    lower(AssertionError)


torch.compile(lambda x: -x, backend="eager")(torch.ones(3))
with contextlib.suppress(RuntimeError):
    torch.compile(lambda x, i: x.gather(0, i), backend=wrong)(torch.ones(3), torch.tensor([9]))
