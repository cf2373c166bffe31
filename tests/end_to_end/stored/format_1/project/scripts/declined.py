import mine
import torch

torch.compile(lambda x: x.relu(), backend=mine.backend)(torch.ones(2))
