"""Whichever sign the larger of two zeros has, it is not above zero."""

import torch


def wrong(graph, inputs):
    return lambda x: [x.amax(0) >= 0]


torch.compile(lambda x: x.amax(0) > 0, backend=wrong)(torch.tensor([[0.0, 2.0], [-0.0, 1.0]]))
