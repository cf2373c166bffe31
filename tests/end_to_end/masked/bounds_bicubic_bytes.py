"""Bytes may be rounded once for each dimension of a bicubic interpolation, but not be three off."""

import torch
import torch.nn.functional as F


def resized(x, size):
    return F.interpolate(x.float(), size, mode="bicubic").round().clamp(0, 255)


def right(graph, inputs):
    return lambda x: [resized(resized(x, (13, 8)), (13, 13)).byte()]


def wrong(graph, inputs):
    return lambda x: [right(graph, inputs)(x)[0] + 3]


x = torch.randint(80, 170, (1, 3, 8, 8), generator=torch.Generator().manual_seed(0)).byte()
torch.compile(lambda x: F.interpolate(x, (13, 13), mode="bicubic"), backend=wrong)(x)
