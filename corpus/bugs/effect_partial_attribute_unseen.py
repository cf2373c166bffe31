"""getattr finds what has just been set on a partial object."""

import functools

import torch

double = functools.partial(torch.mul, 2)


@torch.compile(backend="eager")
def run(t):
    double.tag = 2
    return t + 1, getattr(double, "tag", None)


print(run(torch.zeros(1))[1])

# /// bug
# title = "an attribute that is set on a functools.partial is not seen by getattr"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# needs = ["partial", "partial outside", "setattr", "getattr|hasattr"]
# symptom = "result has another"
# spare = 1
# ///
