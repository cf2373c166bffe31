"""Rounding to decimals may go either way within a bit of a tie, and nowhere else."""

import torch


def right(graph, inputs):
    return lambda x: [torch.tensor([4786.5, 4786.5])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([4786.5, 4786.4])]


torch.compile(lambda x: x.round(decimals=1), backend=wrong)(torch.tensor([4786.4497, 4786.46]))
