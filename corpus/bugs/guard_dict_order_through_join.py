"""str.join must see each call's key order."""

import torch


@torch.compile(backend="eager")
def run(t, table):
    return t + 1, ",".join(table)


print(run(torch.zeros(1), {"a": 1, "b": 2})[1])
print(run(torch.zeros(1), {"b": 2, "a": 1})[1])
