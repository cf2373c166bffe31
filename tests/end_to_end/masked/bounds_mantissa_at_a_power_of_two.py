"""A mantissa just below 1 may round up and become a half. One far from there may not."""

import torch


def rounded_up(error):
    def run(x):
        return [torch.frexp(x * 0.3 + 2**-23).mantissa - torch.tensor([0, error])]

    return run


def right(graph, inputs):
    return rounded_up(0)


def wrong(graph, inputs):
    return rounded_up(0.1)


step = torch.compile(lambda x: torch.frexp(x * 0.3).mantissa, backend=wrong)
step(torch.tensor([3.333333, 2.3]))
