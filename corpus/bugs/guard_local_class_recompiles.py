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

# /// bug
# title = "a class that is defined in the function recompiles it on every call"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["local class", "graph break"]
# symptom = "an identical call recompiles"
# spare = 0
# ///
