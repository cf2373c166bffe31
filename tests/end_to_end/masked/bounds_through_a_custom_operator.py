"""A factor of 1.0001 on what a custom operator makes of rounded values."""

import torch


def right(graph, inputs):
    def in_float64(*args):
        results = graph.forward(*(x.double() if x.is_floating_point() else x for x in args))
        return [y.float() if y.is_floating_point() else y for y in results]

    return in_float64


def wrong(graph, inputs):
    correct = right(graph, inputs)
    return lambda *args: [y * 1.0001 if y.dim() else y for y in correct(*args)]


@torch.library.custom_op("bounds::centered", mutates_args=())
def centered(x: torch.Tensor) -> torch.Tensor:
    return x - x.mean()


centered.register_fake(torch.empty_like)
torch.compile(lambda x: centered(x.exp() + 10), backend=wrong)(torch.randn(64))
