"""A small classifier with its loss, forward and backward."""

import sys

import torch
from torch import nn

DEVICE = sys.argv[1] if sys.argv[1:] else "cpu"

model = nn.Sequential(nn.Linear(64, 256), nn.LayerNorm(256), nn.GELU(), nn.Linear(256, 10))
model.to(DEVICE)


@torch.compile
def loss_of(x, labels):
    return nn.functional.cross_entropy(model(x), labels)


loss_of(torch.randn(128, 64, device=DEVICE), torch.randint(10, (128,), device=DEVICE)).backward()
