"""locals() still has a variable after a graph break, although no later line names it."""

import torch


@torch.compile(backend="eager")
def run(count):
    torch._dynamo.graph_break()
    return "count" in locals()


print(run(2))

# /// bug
# title = "locals() loses the variables that no line names after a graph break"
# link = "https://github.com/pytorch/pytorch/issues/178041"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["locals", "graph break"]
# spare = 1
# ///
