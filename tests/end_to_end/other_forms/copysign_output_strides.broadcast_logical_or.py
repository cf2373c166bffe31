import torch


@torch.compile(backend="inductor")
def step(row, x):
    return torch.logical_or(row, x)


step(torch.ones(2), torch.ones(4, 3, 2).transpose(0, 1))
