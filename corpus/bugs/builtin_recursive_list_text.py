"""A list that holds itself is shown as [[...]]."""

import torch


@torch.compile(backend="eager")
def run(t, items):
    items[0] = items
    return t + 1, f"{items}"


print(run(torch.zeros(1), [0])[1])
