"""A nested compile region compiles with use_graph_deduplication."""

import torch


@torch.compiler.nested_compile_region
def block(t):
    return t + 1


@torch.compile(backend="eager")
def run(t):
    return block(t), block(t)


with torch._dynamo.config.patch(use_graph_deduplication=True):
    print(run(torch.ones(2))[0].tolist())
