"""reversed() reads its list as it is when an item is asked for."""

import torch


@torch.compile(backend="eager")
def run(t):
    items = [1, 2]
    cursor = reversed(items)
    items[-1] = 7
    return t + next(cursor)


print(run(torch.zeros(1)).tolist())
