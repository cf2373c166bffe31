"""-0.0 is another argument than 0.0."""

import torch


@torch.compile(backend="eager")
def run(number):
    return torch.as_tensor(number)


print(run(0.0), run(-0.0))
