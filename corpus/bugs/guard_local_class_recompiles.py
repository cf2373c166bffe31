"""A function that defines a class is not compiled again for the same call."""

import torch


@torch.compile(backend="eager")
def run(x):
    class Doubler:
        def apply(self, t):
            return t * 2

    return Doubler().apply(x)


x = torch.ones(2)
print(run(x), run(x))
