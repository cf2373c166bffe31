"""has_torch_function is true while a function mode is active."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, torch.overrides.has_torch_function((t,))


with torch.device("cpu"):
    print(run(torch.zeros(1))[1])
