"""Twenty steps, in each of which the last step's results and gradients are still held."""

import sys

import torch
from torch import nn

device = sys.argv[1]
layers = nn.Linear(16, 32), nn.LayerNorm(32), nn.GELU(), nn.Linear(32, 4), nn.LogSoftmax(-1)
model = nn.Sequential(*layers).to(device)
optimizer = torch.optim.AdamW(model.parameters())
compiled = torch.compile(model)
losses = []
for _ in range(20):
    scores = compiled(torch.randn(8, 16, device=device))
    loss = nn.functional.nll_loss(scores, torch.randint(4, (8,), device=device))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    losses.append(loss.item())
