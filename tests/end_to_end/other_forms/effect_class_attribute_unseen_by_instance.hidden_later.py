import torch


class Settings:
    gain = 2


class Derived(Settings):
    pass


@torch.compile(backend="eager")
def step(x):
    Settings.gain = 4
    return x * Derived().gain


step(torch.ones(2))
Derived.gain = 5
step(torch.ones(2))
