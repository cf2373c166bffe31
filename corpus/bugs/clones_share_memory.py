"""Two clones each have memory of their own."""

import torch


@torch.compile(backend="inductor")
def run(t):
    out = t.sin()
    return out.clone(), out.clone()


first, second = run(torch.ones(2))
print(first.data_ptr() == second.data_ptr())
