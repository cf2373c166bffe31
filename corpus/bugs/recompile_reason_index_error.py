"""A later call may pass one tensor twice, and a shorter list."""

import torch


@torch.compile(backend="eager")
def run(a, b, extras):
    return a * b + sum(extras)


t = torch.ones(1)
extras = [torch.ones(1)]
print(run(t, torch.ones(1), extras).tolist())
extras.clear()
print(run(t, t, extras).tolist())
