import torch


@torch.compile(backend="inductor")
def step(x):
    return x.sum(dtype=torch.bool)


step(torch.arange(32, dtype=torch.int8))
