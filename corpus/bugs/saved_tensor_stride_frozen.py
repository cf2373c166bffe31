"""The backward pass of group_norm works for every batch size."""

import torch


@torch.compile(backend="inductor", dynamic=True)
def run(t, weight):
    tail = t[..., 1:]
    t.neg_()
    return torch.nn.functional.group_norm(tail, 1, weight, weight), tail


weight = torch.ones(2, requires_grad=True)
for size in (5, 3):
    out, _ = run(torch.ones(2, 2, size).movedim(-1, 0), weight)
out.sum().backward()
print(weight.grad.tolist())
