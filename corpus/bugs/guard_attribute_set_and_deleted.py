"""An attribute that is set and then deleted is gone, whether or not it was there before."""

import torch


class Bag:
    pass


@torch.compile(backend="eager")
def run(t, bag):
    bag.scratch = 1
    del bag.scratch
    return t + 1


bag = Bag()
run(torch.zeros(1), bag)
bag.scratch = 4
run(torch.zeros(1), bag)
print(vars(bag))
