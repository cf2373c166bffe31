"""A value that is shrunk to zero may have either sign, and one that is only moved may not."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    return lambda x: [torch.tensor([-torch.inf, -torch.inf, 2])]


def wrong(graph, inputs):
    return lambda x: [torch.tensor([-torch.inf, -torch.inf, -2])]


torch.compile(lambda x: 1 / F.softshrink(x), backend=wrong)(torch.tensor([-0.25, 0.25, 1]))
