"""A tensor with a guarded address recompiles when an equal one takes its place."""

import torch


@torch.compile(backend="eager")
def step(x):
    return x + 1


for _ in range(2):
    x = torch.ones(2)
    torch._dynamo.mark_static_address(x, guard=True)
    step(x)
