"""An infinite weight gives NaN in a convolution's padding only if the zeros are multiplied."""

import torch
import torch.nn.functional as F


def without_padding(error):
    def run(x, weight):
        first, second, third = weight[0, 0]
        total = x * second
        total[..., 1:] += x[..., :-1] * first
        total[..., :-1] += x[..., 1:] * third
        return [total * error]

    return run


def right(graph, inputs):
    return without_padding(1)


def wrong(graph, inputs):
    return without_padding(torch.tensor([1, 1, -1]))


def f(x, weight):
    return F.conv1d(x, weight, padding=1)


torch.compile(f, backend=wrong)(torch.ones(1, 1, 3), torch.tensor([[[torch.inf, 1, 1]]]))
