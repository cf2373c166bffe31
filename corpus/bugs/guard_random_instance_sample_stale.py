"""Each call must draw a new sample from a long-lived random.Random object."""

import random

import torch

rng = random.Random(3)


@torch.compile(backend="eager")
def run(t):
    return t + 1, rng.sample(range(100), 3)


print(run(torch.zeros(1))[1])
print(run(torch.zeros(1))[1])

# /// bug
# title = "a sample from a long-lived random.Random is baked into the code"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["Random", "Random outside", "sample|shuffle", "second call"]
# symptom = "stale code is reused"
# same_cause_as = "guard_random_instance_stale"
# ///
