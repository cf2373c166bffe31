"""relu passes NaN on. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t.relu()


print(run(torch.tensor([torch.nan], requires_grad=True)).tolist())

# /// bug
# title = "relu turns NaN into 0 if it needs a gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "low"
# needs = ["relu|ReLU|relu6|ReLU6", "nan|inf|sqrt|log|div"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "thunder.torch:relu.meta"
# old = "where(a > 0, a, 0)"
# new = "where(a <= 0, 0, a)"
# ///
