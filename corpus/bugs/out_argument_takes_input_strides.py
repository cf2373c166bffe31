"""A tensor keeps its layout when it is written with out=, and so does its clone."""

import torch


@torch.compile(backend="aot_eager")
def run(t, target):
    torch.sub(t, 2, out=target)
    return target.clone()


print(run(torch.ones(2, 2).mT, torch.ones(2, 2)).stride())
