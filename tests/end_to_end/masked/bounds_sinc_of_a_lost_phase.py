"""A sinc whose argument is rounded by a period may be on any wave, but not above all of them."""

import torch


def right(graph, inputs):
    return lambda x, y: [(x.float() + y + 0.5).sinc().half()]


def wrong(graph, inputs):
    return lambda x, y: [(x.float() + y + 0.5).sinc().half() + 1e-3]


x = torch.tensor([4096.0, 4200.0, 5000.0]).half()
torch.compile(lambda x, y: (x + y).sinc(), backend=wrong)(x, torch.ones(3).half())
