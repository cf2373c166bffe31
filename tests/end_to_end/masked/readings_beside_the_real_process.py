"""A wrong gradient, in a script that needs its real process id."""

import os
import random

import torch


class Wrong(torch.autograd.Function):
    forward = staticmethod(lambda ctx, y: y.clone())
    backward = staticmethod(lambda ctx, gradient: gradient * 1.5)


def wrong(graph, inputs):
    return lambda *args: tuple(Wrong.apply(y) for y in graph.forward(*args))


os.kill(os.getpid(), 0)
targets = torch.full((4,), random.Random().uniform(10, 1000))
w = torch.ones(4, requires_grad=True)
step = torch.compile(lambda x, w: x * w, backend=wrong)
(step(torch.ones(4), w) - targets).square().mean().backward()
