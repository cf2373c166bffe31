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

# /// bug
# title = "graph deduplication fails on a nested compile region that is used twice"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["use_graph_deduplication"]
# error = "KeyError: example_value"
# ///
