"""An interpolated byte may be rounded once or twice, and here it is truncated."""

import torch
import torch.nn.functional as F


def enlarge(x):
    return F.interpolate(x, scale_factor=1.7, mode="bilinear")


def right(graph, inputs):
    return lambda x: [enlarge(x.float()).round().byte()]


def wrong(graph, inputs):
    return lambda x: [enlarge(x.float()).byte()]


torch.compile(enlarge, backend=wrong)(torch.randint(200, (2, 1, 9, 9), dtype=torch.uint8))
