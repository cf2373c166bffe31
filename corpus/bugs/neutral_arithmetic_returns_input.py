"""A product with 1 is a new tensor, which can be changed without changing the input."""

import torch


@torch.compile(backend="inductor")
def run(t, scale):
    return t * scale


t = torch.ones(2)
run(t, 1).add_(5)
print(t.tolist())
