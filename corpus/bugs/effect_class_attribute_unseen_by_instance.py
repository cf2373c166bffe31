"""An instance must see what has just been assigned to its class."""

import torch


class Settings:
    gain = 2


class Derived(Settings):
    pass


@torch.compile(backend="eager")
def run(t):
    Derived.gain = 3
    return t + Derived().gain


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "an assignment to a class is not seen through an instance or a subclass"
# versions = ["2.14", "2.16"]
# stage = "capture"
# needs = ["class", "setattr", "subclass"]
# symptom = "has another value"
# unless = ["second call"]
# spare = 0
# ///
