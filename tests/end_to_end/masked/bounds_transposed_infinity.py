"""An infinite weight may meet the zeros that a transposed convolution implies, in its channel."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x, w: [F.conv1d(F.pad(x, (2, 2)), w.transpose(0, 1).flip(2))]


def wrong(graph, inputs):
    return lambda x, w: [F.conv_transpose1d(x, w) + 0 * w.sum()]


w = torch.tensor([[[torch.inf, 1, 2], [3, 4, 5]]])
torch.compile(lambda x, w: F.conv_transpose1d(x, w), backend=wrong)(torch.ones(1, 1, 4), w)
