"""Freezing folds a factor into half-precision weights, and one channel is 2% too large."""

import torch
import torch._inductor.config


def folding(error):
    def run(x, weight, scale):
        folded = weight * scale.view(-1, 1, 1, 1)
        folded[1] *= 1 + error
        return [torch.nn.functional.conv2d(x, folded)]

    return lambda graph, inputs: run


def right(graph, inputs):
    return folding(0)(graph, inputs)


def wrong(graph, inputs):
    return folding(0.02)(graph, inputs)


def scaled(x, weight, scale):
    return torch.nn.functional.conv2d(x, weight) * scale.view(-1, 1, 1)


shapes = (2, 2, 8, 8), (16, 2, 1, 1), (16,)
with torch.no_grad(), torch._inductor.config.patch(freezing=True):
    torch.compile(scaled, backend=wrong)(*(torch.randn(shape).half() for shape in shapes))
