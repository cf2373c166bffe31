"""F.hardsigmoid keeps a tensor's subclass, as F.relu does."""

import torch
import torch.nn.functional as F


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    return F.hardsigmoid(x.clone())


print(type(run(torch.ones(2).as_subclass(Tagged))).__name__)
