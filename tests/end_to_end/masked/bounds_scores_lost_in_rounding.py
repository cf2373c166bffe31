"""Where rounding decides which score is the largest, any rival may get all the weight."""

import torch


def attend(queries, keys, values):
    return (queries @ keys.T).softmax(-1) @ values


def picking(rows):
    return lambda queries, keys, values: [values[rows]]


def right(graph, inputs):
    return picking([0, 2])


def wrong(graph, inputs):
    return picking([0, 1])


queries = torch.tensor([[1e9, 1e9, 1], [0, 0, -1000]])
keys = torch.tensor([[0, 0, 1.1], [1e9, -1e9, 1000], [0, 0, -1]])
torch.compile(attend, backend=wrong)(queries, keys, torch.tensor([[-1e9], [1000], [7]]))
