"""A residual block of a convolutional network, in inference."""

import sys

import torch
from torch import nn

DEVICE = sys.argv[1] if sys.argv[1:] else "cpu"


class Block(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.first, self.second = (
            nn.Sequential(nn.Conv2d(channels, channels, 3, padding=1), nn.BatchNorm2d(channels))
            for _ in range(2)
        )

    def forward(self, x):
        return (x + self.second(self.first(x).relu())).relu().mean((2, 3))


with torch.no_grad():
    torch.compile(Block(16).to(DEVICE).eval())(torch.randn(4, 16, 16, 16, device=DEVICE))
