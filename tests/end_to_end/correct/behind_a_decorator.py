"""The second call recompiles for a global that only the decorated function reads."""

import torch

gain = 2


@torch.compiler.nested_compile_region
def region(x):
    return x * gain


step = torch.compile(lambda x: region(x) + 1, backend="eager")
x = torch.ones(2)
step(x)
gain = 3
step(x)
