"""A write to a global dict must keep the key order that it has at this call."""

import torch

table = {"a": 1, "b": 2}


@torch.compile(backend="eager")
def run(t):
    table["b"] = 3
    return t + 1


run(torch.zeros(1))
table["a"] = table.pop("a")
run(torch.zeros(1))
print(table)
