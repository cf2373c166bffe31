"""Eager's flex_attention compiles a part of itself, which must work while bounds are computed."""

import torch
from torch.nn.attention.flex_attention import flex_attention


def in_float64(graph, _):
    return lambda x: [y.float() for y in graph(x.double())]


def attend(x):
    return flex_attention(x.exp() - 1, x / 3, x * 0.7, score_mod=lambda s, b, h, q, k: s + (q - k))


torch.compile(attend, backend=in_float64)(torch.randn(1, 2, 8, 16))
