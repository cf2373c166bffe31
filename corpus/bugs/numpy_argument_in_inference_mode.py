"""A NumPy argument must work under inference mode."""

import numpy as np
import torch


@torch.compile(backend="eager")
def run(array):
    return array + 1


with torch.inference_mode():
    print(run(np.ones(1)))
