"""Eager's own formula may cancel in float64, where nothing wider shows it. A billionth is wrong."""

import torch


def right(graph, inputs):
    return torch._dynamo.lookup_backend("aot_eager_decomp_partition")(graph, inputs)


def wrong(graph, inputs):
    return lambda x, w, b: graph(x.detach() + (x - x.detach()) * (1 + 1e-9), w, b)


def draw(shape, low, high, seed):
    values = torch.arange(low, high, 0.125, dtype=torch.float64)
    generator = torch.Generator().manual_seed(seed)
    return values[torch.randint(len(values), shape, generator=generator)].requires_grad_()


f = torch.compile(lambda x, w, b: torch.native_layer_norm(x, (2,), w, b, 1e-5)[0], backend=wrong)
y = f(draw([1, 2], -4.125, -1.99, 417), draw([2], -7.5, -4.87, 440), draw([2], -1.5, -0.62, 25))
y.backward(y.detach().clamp(-2, 2) + 3)
