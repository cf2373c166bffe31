"""numpy.stack of a transposed array keeps that array's memory order."""

import numpy as np
import torch


@torch.compile(backend="eager")
def run(array):
    return torch.from_numpy(np.stack([array]))


print(run(np.ones((2, 2)).T).stride())
