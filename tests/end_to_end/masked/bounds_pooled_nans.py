"""Any NaN of a window may give its index, and a window without one gives a wrong index."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x: [F.max_pool2d(x.nan_to_num(1e9), 2, return_indices=True)[1]]


def wrong(graph, inputs):
    return lambda x: [F.max_pool2d((-x).nan_to_num(1e9), 2, return_indices=True)[1]]


f = torch.compile(lambda x: F.max_pool2d(x, 2, return_indices=True)[1], backend=wrong)
f(torch.tensor([[[torch.nan, 1.0, 2.0, 3.0], [4.0, torch.nan, 5.0, 6.0]]]))
