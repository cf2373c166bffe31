"""Terms whose last bits are alike make a running total drift, but not by a thousandth."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor(x.numpy().cumsum()[-1])]


def wrong(graph, inputs):
    return lambda x: [x.sum() * 1.001]


x = torch.randint(32, [4096], generator=torch.manual_seed(0)) / 8 + 0.19897
torch.compile(lambda x: x.sum(), backend=wrong)(x)
