"""A product that is exact alone is rounded at every step if its total starts from an addend."""

import torch


def from_the_addend(error):
    def run(x, weight, addend):
        total = addend
        for column, row in zip(x.T, weight, strict=True):
            total = total + column[:, None] * row
        return [total + error]

    return run


def right(graph, inputs):
    return from_the_addend(0)


def wrong(graph, inputs):
    # The second addend is exact, so nothing is rounded there.
    return from_the_addend(torch.tensor([0, 1e-6]))


def f(x, weight, addend):
    return x @ weight + addend


x = torch.tensor([[8.0, 4, -8, -4]])
torch.compile(f, backend=wrong)(x, torch.full((4, 2), 4.0), torch.tensor([1e-3, 0]))
