import types

import torch


def column_major(graph, _):
    return lambda *inputs: [out.t().contiguous().t() for out in graph(*inputs)]


@torch.compile(backend=column_major)
def remember(cache, x):
    cache.keys = x * 2


cache = types.SimpleNamespace()
remember(cache, torch.ones(2, 3))
torch.compile(lambda cache: cache.keys + 1, backend="eager")(cache)
