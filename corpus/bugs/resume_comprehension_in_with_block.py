"""A comprehension may branch on a tensor inside no_grad inside try."""

import torch


@torch.compile(backend="eager")
def run(t):
    try:
        with torch.no_grad():
            return [row if t.sum() else -row for row in t]
    finally:
        pass


print(run(torch.ones(2)))
