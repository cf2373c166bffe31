"""vars() of a SimpleNamespace has its attributes."""

import types

import torch


@torch.compile(backend="eager")
def run(x):
    return x + 1, vars(types.SimpleNamespace(size=2))


print(run(torch.ones(2))[1])

# /// bug
# title = "vars() of a new SimpleNamespace comes back empty"
# versions = ["2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["SimpleNamespace", "vars|__dict__"]
# symptom = "has other members"
# spare = 1
# ///
