"""A forward pass may overwrite what only its backward pass would need."""

import torch


@torch.compile(backend="aot_eager")
def run(t, weight):
    t.copy_(t * weight)


t = torch.ones(2)
run(t, torch.full((2,), 3.0, requires_grad=True))
print(t.tolist())
