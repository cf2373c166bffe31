"""A row that is all hidden by an added mask gives the mean of the values, and not zeros."""

import torch

LOWEST = torch.finfo(torch.float32).min


def wrong(graph, inputs):
    return lambda *given: [graph(*given)[0] * torch.tensor([[1.0], [0.0]])]


def attend(queries, values, visible):
    scores = queries @ queries.T / 3
    return (scores + ~visible * LOWEST).softmax(-1) @ values


queries, values = torch.tensor([[0.3, 0.7], [0.1, 0.9]]), torch.tensor([[10.0, 11], [12, 13]])
torch.compile(attend, backend=wrong)(queries, values, torch.tensor([[True, False], [False, False]]))
