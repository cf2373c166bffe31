"""A guard is missing. Recompiling for the rebound default, which is never read, would cure that."""

import torch

scale = 2


def times(x, unused=1):
    return x * scale


options = {"guard_filter_fn": lambda guards, error=1: [not error] * len(guards)}
f = torch.compile(lambda x: times(x), backend="eager", options=options)
f(torch.ones(3))
times.__defaults__, scale = (2,), 3
f(torch.ones(3))
