"""A cast from bfloat16 to float16 and back may be skipped, and so may lose no range."""

import torch


def right(graph, inputs):
    return lambda x: [x.clone()]


def wrong(graph, inputs):
    return lambda x: [x * torch.tensor([1, 1, 1.25], dtype=x.dtype)]


def f(x):
    return x.half().bfloat16()


torch.compile(f, backend=wrong)(torch.tensor([1e9, 1e-9, 3]).bfloat16())
