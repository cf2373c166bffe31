import functools

import numpy as np
import torch

calls = []


@functools.lru_cache
def cost(n):
    calls.append(n)
    return n


@torch.compile(backend="aot_eager")
def step(x):
    x = x.sin() if torch.compiler.is_compiling() else x.cos()
    return x * cost(2) * cost(2) + torch.from_numpy(np.random.rand(3))


step(torch.ones(3))
