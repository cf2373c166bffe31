"""A float16 total of a transposed convolution may overflow on its way, if its terms are large."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x, w: [F.conv_transpose1d(x, w).index_fill(2, torch.tensor(2), torch.inf)]


def wrong(graph, inputs):
    return lambda x, w: [F.conv_transpose1d(x, w).index_fill(2, torch.tensor(0), torch.inf)]


x, w = torch.tensor([[[200.0, 200, 200]]]), torch.tensor([[[200.0, -200, 200]]])
torch.compile(lambda x, w: F.conv_transpose1d(x, w), backend=wrong)(x.half(), w.half())
