"""Where eager's cast overflows, a backend's variance may instead, but not in the next channel."""

import torch
import torch.nn.functional as F


def with_zeros_in(channels):
    return lambda x: [normalise(x).index_fill(1, channels, 0)]


def right(graph, inputs):
    return with_zeros_in(torch.tensor([0]))


def wrong(graph, inputs):
    return with_zeros_in(torch.tensor([0, 1]))


def normalise(x):
    return F.batch_norm(x.half(), None, None, training=True)


torch.compile(normalise, backend=wrong)(torch.tensor([[2e25, 2e3], [7e25, 7e3], [-7e25, 7.0]]))
