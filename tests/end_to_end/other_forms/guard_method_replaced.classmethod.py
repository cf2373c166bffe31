import torch


class Settings:
    @classmethod
    def scaled(cls, v):
        return v + 1


step = torch.compile(lambda x: Settings.scaled(x) * Settings().scaled(x), backend="eager")
step(torch.ones(2))
Settings.scaled = classmethod(lambda cls, v: v)
step(torch.ones(2))
