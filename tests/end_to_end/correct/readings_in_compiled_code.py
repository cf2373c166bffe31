"""Dynamo seeds `random.Random()` while it traces, where no reading can be given to it."""

import datetime
import pickle
import random
import time

import torch


class Timer:
    clock = time.monotonic


@torch.compile(backend="eager")
def f(x):
    return x + random.Random().random(), x * 2


@torch.compile(backend="eager")
def g(x):
    y = x.sin()
    stamps = [datetime.datetime.now(), Timer().clock()]
    torch.seed()
    return y + torch.rand(3), stamps


f(torch.ones(3))
g(torch.ones(3))
assert pickle.loads(pickle.dumps(time.time)) is time.time
