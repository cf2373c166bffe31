"""Fused attention computes its weights again, and the gradient is off by a thousandth."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda k, q, v: [F.scaled_dot_product_attention(q, k, v, scale=2)]


def wrong(graph, inputs):
    return lambda k, q, v: right(graph, inputs)(k, q, v * 1.001 - v.detach() * 0.001)


f = torch.compile(lambda q, k, v: (q @ k.mT * 2).softmax(-1) @ v, backend=wrong)
generators = [torch.Generator().manual_seed(seed) for seed in (562, 223, 517)]
inputs = [
    (torch.randint(1, 32, (2, 3, 5, 3), generator=x) / 8).requires_grad_() for x in generators
]
out = f(*inputs)
out.backward(out.detach().clamp(-2, 2) + 3)
