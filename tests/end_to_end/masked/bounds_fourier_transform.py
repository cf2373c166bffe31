"""A transform may be a sum with rounded angles, but not be a thousandth off."""

import torch


def summed(x):
    steps = torch.arange(len(x), dtype=torch.float32)
    angles = steps.outer(steps[: len(x) // 2 + 1]) * (-2 * torch.pi / len(x))
    return torch.complex(x @ angles.cos(), x @ angles.sin())


def right(graph, inputs):
    return lambda x: [summed(x)]


def wrong(graph, inputs):
    return lambda x: [summed(x) * 1.001]


x = torch.randn(61, generator=torch.Generator().manual_seed(0))
torch.compile(lambda x: torch.fft.rfft(x), backend=wrong)(x)
