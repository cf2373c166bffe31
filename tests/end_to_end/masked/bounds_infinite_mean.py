"""The mean of a row with an infinity may be infinite or NaN, and here it is a number."""

import torch


def right(graph, inputs):
    return lambda x: [x.mean(1)]


def wrong(graph, inputs):
    return lambda x: [x.nan_to_num(posinf=0).mean(1)]


f = torch.compile(lambda x: torch.var_mean(x, 1)[1], backend=wrong)
f(torch.tensor([[torch.inf, 1.0, 2.0], [3.0, 4.0, 5.0]]))
