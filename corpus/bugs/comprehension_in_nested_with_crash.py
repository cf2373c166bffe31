"""A comprehension can have a filter inside two with blocks."""

import torch


@torch.compile(backend="eager")
def run(t):
    with torch.no_grad():
        with torch.no_grad():
            return t + 1, [n for n in [0] if n]


print(run(torch.zeros(1))[1])
