import torch

log = []


class Noisy:
    def __del__(self):
        log.append("gone")


@torch.compile(backend="eager")
def step(x):
    Noisy()
    return x + len(log)


step(torch.ones(1))
