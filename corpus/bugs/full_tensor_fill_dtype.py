"""torch.full with an integer tensor as its value gives integers."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.full((2,), t.sum())


print(run(torch.arange(3)).dtype)

# /// bug
# title = "torch.full ignores the dtype of a tensor fill value"
# versions = ["2.11", "2.14"]
# stage = "capture"
# needs = ["full"]
# symptom = "another dtype"
# spare = 1
# ///
