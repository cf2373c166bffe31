import torch

step = torch.compile(lambda x, text: x + len(text), backend="eager")
for length in range(10):
    step(torch.ones(1), "a" * length)
