"""A class's __dict__ must hold what has just been assigned to the class."""

import torch


class Settings:
    gain = 2


@torch.compile(backend="eager")
def run(t):
    Settings.gain = 4
    return t + Settings.__dict__["gain"]


print(run(torch.zeros(1)).tolist())
