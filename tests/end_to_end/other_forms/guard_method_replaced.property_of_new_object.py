import torch


class Gauge:
    @property
    def level(self):
        return 2


step = torch.compile(lambda x: x * Gauge().level, backend="eager")
step(torch.ones(2))
Gauge.level = property(lambda self: 3)
step(torch.ones(2))
