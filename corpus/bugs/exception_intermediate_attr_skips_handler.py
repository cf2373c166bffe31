"""A missing attribute of a computed tensor must raise an AttributeError that can be caught."""

import torch


@torch.compile(backend="eager")
def run(t):
    try:
        return t.clone().colour
    except AttributeError:
        return t + 9


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a missing attribute of a computed tensor skips the function's own handler"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["except"]
# error = "'Tensor' object has no attribute"
# symptom = "raises AttributeError"
# ///
