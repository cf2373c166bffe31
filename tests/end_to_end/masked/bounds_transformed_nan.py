"""A NaN may spoil more or fewer of a transform's results, but always the first."""

import torch


def right(graph, inputs):
    return lambda x: [torch.fft.rfft(x) + 0j * x.sum(1, keepdim=True)]


def wrong(graph, inputs):
    return lambda x: [torch.fft.rfft(x.nan_to_num())]


x = torch.tensor([[1, torch.nan, 2, 3], [1, 2, 3, 4]])
torch.compile(lambda x: torch.fft.rfft(x), backend=wrong)(x)
