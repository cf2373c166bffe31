"""Making an instance goes through the metaclass's __call__."""

import torch


class Doubling(type):
    def __call__(cls, size):
        return super().__call__(2 * size)


class Box(metaclass=Doubling):
    def __init__(self, size):
        self.size = size


@torch.compile(backend="eager")
def run(t):
    return t + Box(3).size


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "a metaclass's __call__ is skipped"
# link = "https://github.com/pytorch/pytorch/pull/184820"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["metaclass", "__call__"]
# ///
