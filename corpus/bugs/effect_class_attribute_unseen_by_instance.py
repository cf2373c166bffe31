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
