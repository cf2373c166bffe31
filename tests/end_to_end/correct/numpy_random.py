import numpy as np
import torch

torch.compile(lambda x: x + torch.from_numpy(np.random.rand(3)), backend="eager")(torch.ones(3))
