"""An argument can be used after a write to its base that needs a gradient."""

import torch


@torch.compile(backend="eager")
def run(t, part, weight):
    t.mul_(weight)
    return part + 1


t = torch.ones(2)
print(run(t, t[1:], torch.ones(2, requires_grad=True)).tolist())
