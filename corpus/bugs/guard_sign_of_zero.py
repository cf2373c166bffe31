"""-0.0 is another argument than 0.0."""

import torch


@torch.compile(backend="eager")
def run(number):
    return torch.as_tensor(number)


print(run(0.0), run(-0.0))

# /// bug
# title = "the sign of a zero argument is not guarded"
# link = "https://github.com/pytorch/pytorch/pull/192604"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# needs = ["negative zero"]
# symptom = "stale code is reused"
# spare = 1
# ///
