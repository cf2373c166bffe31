"""Adding bool tensors with an alpha must write one byte for each element, and no more."""
import torch

def mark(seen, fresh):
    seen.add_(fresh, alpha=7)

# The rows behind the first take the overrun, which would otherwise corrupt the heap.
table = torch.zeros(16, 32, dtype=torch.bool)
torch.compile(mark, backend="inductor")(table[0], torch.ones(32, dtype=torch.bool))
print(table.view(torch.uint8).count_nonzero(1).tolist())

# /// bug
# title = "adding bool tensors with an alpha writes past the end of the result"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["add", "alpha", "bool"]
#
# [[neutraliser]]
# function = "torch._inductor.lowering:add"
# old = "inputs[-1] = mul(inputs[-1], alpha)"
# new = "inputs[-1] = mul(inputs[-1], bool(alpha) if isinstance(alpha, int) and is_boolean_type(inputs[-1]) else alpha)"
# ///
