"""A copy of an object has its attributes in the order in which they were set."""

import copy

import torch


class Box:
    def __init__(self):
        self.size = 2


@torch.compile(backend="eager")
def run(t, box):
    box.label = "new"
    return t + 1, copy.copy(box)


print(vars(run(torch.zeros(1), Box())[1]))
