"""move_to_end on an argument must reach the caller."""

from collections import OrderedDict

import torch


@torch.compile(backend="eager")
def run(t, table):
    table.move_to_end("b", last=False)
    return t + 1


table = OrderedDict(a=1, b=2)
run(torch.zeros(1), table)
print(list(table))
