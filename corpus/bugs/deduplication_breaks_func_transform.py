"""torch.func.vjp compiles with use_graph_deduplication."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.vjp(torch.sin, t)[0]


with torch._dynamo.config.patch(use_graph_deduplication=True):
    print(run(torch.ones(2)).tolist())

# /// bug
# title = "graph deduplication fails on a torch.func transform or a wrapper subclass with dynamic shapes"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["use_graph_deduplication"]
# error = "Cannot access storage of"
# other_errors = ["Cannot call numel() on tensor with symbolic sizes"]
#
# [[neutraliser]]
# function = "torch._dynamo.graph_region_tracker:InputPickler.dumps"
# old = "AttributeError"
# new = "AttributeError, RuntimeError"
# ///
