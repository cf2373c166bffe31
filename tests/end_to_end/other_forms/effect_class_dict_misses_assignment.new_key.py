import torch


class Settings:
    pass


@torch.compile(backend="eager")
def run(t):
    Settings.gain = 3
    return t + 1, "gain" in vars(Settings)


print(run(torch.zeros(1))[1])
