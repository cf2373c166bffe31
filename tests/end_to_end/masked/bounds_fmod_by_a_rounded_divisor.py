"""A rounded divisor that fits many times leaves a remainder open, but below the divisor."""

import torch


def right(graph, _):
    return lambda x, y: [x.float().fmod(y.half().exp()).bfloat16()]


def wrong(graph, _):
    return lambda x, y: [(x.float().fmod(y.float().exp()) + 3 * y.float().exp()).bfloat16()]


f = torch.compile(lambda x, y: x.fmod(y.exp()), backend=wrong)
f(torch.rand(4000).bfloat16() + 1, torch.rand(4000).bfloat16() - 9)
