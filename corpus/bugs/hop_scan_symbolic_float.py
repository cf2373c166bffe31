"""A scan's body may use a Python float and a parameter from around it, with dynamic shapes."""

import torch
from torch import nn
w = nn.Parameter()

@torch.compile(backend='eager', dynamic=True)
def step(x, scale):
    torch._dynamo.graph_break()

    def body(x):
        torch.where(torch.tensor([False]), scale, w)
        return x.clone()
    rows = torch.stack([x])
    torch._higher_order_ops.scan(lambda a, v: (body(a), a * 2), rows, rows)

step(torch.ones(2), -0.25)
print("done")

# /// bug
# title = "scan fails on a symbolic float that its body combines with a parameter"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["scan", "dynamic|second call"]
# error = "Got graph break/error: Data dependent operator"
# other_errors = ["<class 'torch.SymFloat'>"]
# same_cause_as = "hop_cond_python_closure"
# ///
