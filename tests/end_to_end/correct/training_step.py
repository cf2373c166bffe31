import torch
from torch import nn

model = nn.Sequential(nn.Linear(8, 16), nn.BatchNorm1d(16), nn.Dropout(0.2), nn.Linear(16, 3))
optimizer = torch.optim.Adam(model.parameters(), 1e-2)
history = []


@torch.compile(backend="aot_eager_decomp_partition")
def step(x, y):
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(x), y)
    loss.backward()
    optimizer.step()
    history.append((len(history), loss.item()))


for _ in range(3):
    step(torch.randn(12, 8), torch.randint(3, (12,)))
