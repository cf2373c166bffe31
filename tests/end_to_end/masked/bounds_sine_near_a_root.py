"""A sine may take a rounded pi from its angle, but not one of 14 digits."""

import math

import torch


def right(graph, inputs):
    return lambda x: [(math.pi - x).sin(), torch.complex(-(math.pi - x).cos(), (math.pi - x).sin())]


def wrong(graph, inputs):
    return lambda x: [(3.1415926535898 - x).sin(), graph.forward(x)[1]]


f = torch.compile(lambda x: (x.sin(), torch.polar(torch.ones_like(x), x)), backend=wrong)
f(torch.tensor([3.125, 2.0], dtype=torch.float64))
