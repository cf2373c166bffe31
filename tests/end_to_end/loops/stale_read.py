"""Reads a result after the next replay has overwritten it, of which torch says nothing."""

import sys

import torch

step = torch.compile(lambda x: x.sin() * 2)
kept = []
for index in range(8):
    result = step(torch.full((4,), float(index), device=sys.argv[1]))
    if index >= 5:
        kept.append(result)
print(torch.stack(kept))
