import torch


class Slotted:
    __slots__ = ("spare",)


@torch.compile(backend="eager")
def step(x, slotted):
    slotted.spare = 1
    del slotted.spare
    return x + 1


slotted = Slotted()
step(torch.ones(2), slotted)
slotted.spare = 4
step(torch.ones(2), slotted)
