"""operator.isub on a set argument must change the caller's set."""

import operator

import torch


@torch.compile(backend="eager")
def run(t, members):
    operator.isub(members, {2})
    return t + 1


members = {2, 3}
run(torch.zeros(1), members)
print(members)
