"""A clone is a new tensor, also after a write to another input that shares the memory."""

import torch


@torch.compile(backend="inductor")
def run(whole, flat):
    flat.add_(1)
    return whole.clone()


whole = torch.ones(3)
snapshot = run(whole, whole.view(-1))
whole.zero_()
print(snapshot.tolist())
