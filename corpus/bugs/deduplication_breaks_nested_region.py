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
# severity = "loud"
# needs = ["use_graph_deduplication"]
# error = "KeyError: example_value"
#
# [[neutraliser]]
# function = "torch._dynamo.graph_deduplication:_is_tuple_node"
# new = '''
# if node.op == "get_attr":
#     node.meta.setdefault("example_value", None)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.graph_deduplication:_has_aliasing"
# new = '''
# if any(node.op == "get_attr" and node.meta.get("example_value") is None for node in inputs):
#     return True  # A subgraph cannot be passed as an argument.
# '''
# ///
