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
