# /// fault
# module = "torch._dynamo.variables.lists"
# old = '''k = n % length'''
# new = '''k = -n % length'''
# ///
"""A deque rotates the wrong way."""

import collections

import torch


def f(x):
    recent = collections.deque([1, 2, 3], maxlen=3)
    recent.rotate(1)
    return x * recent[0]


step = torch.compile(f, backend="eager")
step(torch.ones(2))
