"""Rounding can take a tangent past its pole, and a logarithm out of an integer's range."""

import torch


def widely(error):
    def run(x, steps, terms):
        tangents = (x.float() + steps).tan().half()
        # In this order the first row's sum is 0.
        sums = sum(terms.T[[0, 2, 1]])
        return [tangents, sums.abs().log().nan_to_num(neginf=-128).to(torch.int8) + error]

    return run


def right(graph, inputs):
    return widely(0)


def wrong(graph, inputs):
    return widely(torch.tensor([0, 1], dtype=torch.int8))


def f(x, steps, terms):
    return (x + steps).tan(), terms.sum(1).abs().log().to(torch.int8)


steps = torch.tensor([2**31 - 128, 1], dtype=torch.int32)
terms = torch.tensor([[1e9, -1e9, 0.05], [10, 20, 30]])
torch.compile(f, backend=wrong)(torch.zeros(2).half(), steps, terms)
