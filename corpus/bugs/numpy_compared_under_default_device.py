"""A NumPy array can be compared whatever the default device is."""

import numpy as np
import torch


@torch.compile(backend="eager")
def run(x):
    array = x.numpy()
    torch.nn.functional.relu(x)
    return torch.from_numpy(np.where(array > 0, array, 1))


x = torch.ones(2)
with torch.device("cpu"):
    print(run(x).tolist())
