"""A missing attribute of a computed tensor must raise an AttributeError that can be caught."""

import torch


@torch.compile(backend="eager")
def run(t):
    try:
        return t.clone().colour
    except AttributeError:
        return t + 9


print(run(torch.ones(2)).tolist())
