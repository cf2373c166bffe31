"""Scores that are lost in a large rounding may give all weight to one, but no more than all."""

import torch


def attended(scores, big, values):
    return (scores + big - big).softmax(-1) @ values


def right(graph, inputs):
    return lambda scores, big, values: [values[:1].clone()]


def wrong(graph, inputs):
    return lambda scores, big, values: [values[:1] * 9]


values = torch.tensor([[-4.0], [4]])
torch.compile(attended, backend=wrong)(torch.full((1, 2), 0.3), torch.tensor(1e9), values)
