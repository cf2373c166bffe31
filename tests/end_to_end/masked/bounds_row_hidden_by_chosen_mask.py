"""A row that is all hidden by a rounded constant gives the mean of the values, and not zeros."""

import torch


def wrong(graph, inputs):
    return lambda *given: [graph(*given)[0] * torch.tensor([[1.0], [0.0]])]


def attend(queries, values, visible):
    scores = queries @ queries.T / 3
    return torch.where(visible, scores, -1e30).softmax(-1) @ values


queries, values = torch.tensor([[0.3, 0.7], [0.1, 0.9]]), torch.tensor([[10.0, 11], [12, 13]])
torch.compile(attend, backend=wrong)(queries, values, torch.tensor([[True, False], [False, False]]))
