import torch


@torch.compile(backend="eager")
def scaled(x):
    factors = set()
    for factor in (30, 2, 17, 9):
        factors.add(factor)
    return torch.cat([x * factor for factor in factors]), list(factors | {4}), {8, 1, 3}.pop()


scaled(torch.ones(1))
