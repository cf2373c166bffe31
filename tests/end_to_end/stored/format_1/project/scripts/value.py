import mine
import torch


@torch.compile(backend=mine.backend)
def loop(x):
    for _ in range(2):
        if x.sum() > 0:
            x = x * 2
    return x


@torch.compile(backend=mine.backend)
def label(x, name):
    return x + len(name)


@torch.compile(backend=mine.backend)
def step(x):
    x = x + 1
    if x.sum() > 0:
        x = x.neg()
    return x


loop(torch.ones(2))
with torch._dynamo.config.patch(recompile_limit=2):
    for name in "a", "ab", "abc":
        label(torch.ones(2), name)
step(torch.ones(2))
