"""linear of a vector gives a tensor that is no view of another."""

import torch


@torch.compile(backend="eager")
def run(t, weight):
    return torch.nn.functional.linear(t, weight)._base is None


print(run(torch.ones(2), torch.ones(2, 2)))
