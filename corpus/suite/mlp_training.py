"""A small classifier with its loss, forward and backward."""

import torch
from torch import nn

model = nn.Sequential(nn.Linear(64, 256), nn.LayerNorm(256), nn.GELU(), nn.Linear(256, 10))


@torch.compile
def loss_of(x, labels):
    return nn.functional.cross_entropy(model(x), labels)


loss_of(torch.randn(128, 64), torch.randint(10, (128,))).backward()
