import torch


@torch.compile(backend="inductor")
def step(x):
    return (x <= 8).min(0)


step(torch.arange(31))
