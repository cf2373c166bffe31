import mine
import torch

torch.compile(lambda x: x.abs(), backend=mine.backend)(torch.ones(2))
