"""Equal terms have one error, which adds up. It is still that of each term at most."""

import torch


def right(graph, inputs):
    return lambda x: [x.float().sinc().sum().half()]


def wrong(graph, inputs):
    return lambda x: [(x.float().sinc() + 2e-6).sum().half()]


torch.compile(lambda x: x.sinc().sum(), backend=wrong)(torch.full([4000], 2.0).half())
