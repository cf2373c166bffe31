"""A mask of -1e9 loses the scores in float32 and keeps them in float64. Neither gives zeros."""

import torch


def attend(scores, values):
    return (scores - 1e9).softmax(-1) @ values


def right(graph, inputs):
    return lambda scores, values: [attend(scores.double(), values.double()).float()]


def wrong(graph, inputs):
    return lambda scores, values: [torch.zeros(1, 1)]


torch.compile(attend, backend=wrong)(torch.tensor([[0.2, 0.3]]), torch.tensor([[10.0], [12]]))
