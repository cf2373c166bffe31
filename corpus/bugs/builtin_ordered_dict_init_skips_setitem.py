"""OrderedDict's constructor stores its items through the subclass's __setitem__."""

from collections import OrderedDict

import torch


class Doubling(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value * 2)


@torch.compile(backend="eager")
def run(t):
    return t + Doubling([("a", 1)])["a"]


print(run(torch.zeros(1)).tolist())
