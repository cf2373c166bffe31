"""A clone has memory of its own."""

import torch


@torch.compile(backend="inductor")
def run(t):
    return torch.stack([t]).clone()


t = torch.ones(2)
run(t).add_(5)
print(t.tolist())
