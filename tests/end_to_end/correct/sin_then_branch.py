import torch


@torch.compile
def step(x):
    x = torch.sin(x)
    if x.sum() > 0:
        return x + 1
    return x - 1


step(torch.ones(3))
step(-torch.ones(3))
