"""locals() still has a variable after a graph break, although no later line names it."""

import torch


@torch.compile(backend="eager")
def run(count):
    torch._dynamo.graph_break()
    return "count" in locals()


print(run(2))
