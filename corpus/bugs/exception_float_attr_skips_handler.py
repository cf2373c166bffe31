"""A handler catches the missing attribute of a float, also if shapes are dynamic."""

import math

import torch


@torch.compile(backend="eager", dynamic=True)
def run():
    try:
        return getattr(math.pi, "absent")
    except AttributeError:
        return [2]


print(run())
