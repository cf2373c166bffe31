import torch


@torch.compile(backend="eager")
def scaled(x):
    factors = set()
    for factor in (30, 2, 17, 9):
        factors.add(factor)
    return torch.cat([x * factor for factor in factors])


scaled(torch.ones(1))
