"""Two values tie only as float16 infinities, and a third that is small wins."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor(1)]


def wrong(graph, inputs):
    return lambda x: [torch.tensor(2)]


f = torch.compile(lambda x: x.exp().argmax(), backend=wrong)
f(torch.tensor([12.0, 13, 1]).half())
