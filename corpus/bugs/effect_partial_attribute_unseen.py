"""getattr finds what has just been set on a partial object."""

import functools

import torch

double = functools.partial(torch.mul, 2)


@torch.compile(backend="eager")
def run(t):
    double.tag = 2
    return t + 1, getattr(double, "tag", None)


print(run(torch.zeros(1))[1])
