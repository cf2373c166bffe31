"""A truncated quotient may stay in float32, where it is odd. An exact one has only one parity."""

import torch


def signs(x):
    return torch.pow(-1.0, x.div(1e-3, rounding_mode="trunc"))


def right(graph, inputs):
    return lambda x: [signs(x.float()).bfloat16()]


def wrong(graph, inputs):
    return lambda x: [-signs(x.float()).bfloat16()]


torch.compile(signs, backend=wrong)(torch.tensor([-4, 0.0425]).bfloat16())
