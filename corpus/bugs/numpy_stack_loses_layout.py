"""numpy.stack of a transposed array keeps that array's memory order."""

import numpy as np
import torch


@torch.compile(backend="eager")
def run(array):
    return torch.from_numpy(np.stack([array]))


print(run(np.ones((2, 2)).T).stride())

# /// bug
# title = "numpy.stack does not keep the layout of a transposed array"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["numpy", "stack|concatenate", "t|T|mT|transpose|permute|movedim"]
# symptom = "other strides"
# ///
