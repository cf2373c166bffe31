"""A view and its base can both be used after a graph break."""

import torch


@torch.compile(backend="inductor")
def run(t, weight):
    base = t.clone()
    view = base.view(1, 2)
    torch._dynamo.graph_break()
    view.neg_()
    return base + 1, weight * 2


print(run(torch.ones(2), torch.ones(2, requires_grad=True))[0].tolist())

# /// bug
# title = "a view that crosses a graph break with its base cannot be written to"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# error = "does not yet handle non-differentiable view input mutations"
# ///
