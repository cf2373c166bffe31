"""torch.func.vjp compiles with use_graph_deduplication."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.vjp(torch.sin, t)[0]


with torch._dynamo.config.patch(use_graph_deduplication=True):
    print(run(torch.ones(2)).tolist())
