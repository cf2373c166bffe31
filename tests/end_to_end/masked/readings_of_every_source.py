"""A wrong gradient, whose targets depend on every clock and every source of entropy."""

import dataclasses
import datetime
import os
import random
import secrets
import time
import timeit
import uuid
import zlib

import numpy as np
import torch


class Wrong(torch.autograd.Function):
    forward = staticmethod(lambda ctx, y: y.clone())
    backward = staticmethod(lambda ctx, gradient: gradient * 1.5)


def wrong(graph, inputs):
    return lambda *args: tuple(Wrong.apply(y) for y in graph.forward(*args))


@dataclasses.dataclass
class Stamp:
    at: float = dataclasses.field(default_factory=time.time)


random.seed()
np.random.seed()
torch.seed()
generator = torch.Generator()
generator.seed()
readings = [
    (time.time(), time.time_ns(), time.monotonic(), time.perf_counter(), time.process_time()),
    (time.strftime("%X"), time.ctime(), time.asctime(), time.gmtime(), Stamp()),
    (datetime.datetime.now(), datetime.datetime.today(), timeit.timeit(list, number=9)),
    (os.urandom(8), os.getpid(), secrets.token_hex(), uuid.uuid4(), uuid.uuid1()),
    (random.random(), random.Random().random(), random.SystemRandom().random()),
    (np.random.rand(), np.random.default_rng().random(), np.random.RandomState().rand()),
    (torch.rand(2).tolist(), torch.rand(2, generator=generator).tolist()),
]
torch.manual_seed(zlib.crc32(repr(readings).encode()))
targets = torch.randn(4) * 100
w = torch.ones(4, requires_grad=True)
step = torch.compile(lambda x, w: x * w, backend=wrong)
(step(torch.ones(4), w) - targets).square().mean().backward()
