import torch

weight = torch.nn.Parameter(torch.ones(2))


@torch.compile(backend="eager")
def step(x):
    return torch.cond(x.sum() > 0, lambda v: v + 1, lambda v: v * weight, (x,))


step(torch.ones(2))
