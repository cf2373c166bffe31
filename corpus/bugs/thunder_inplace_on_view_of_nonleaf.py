"""A view of an argument that is no leaf can be written to. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    flat = t.reshape(-1)
    flat.zero_()
    return flat


print(run(torch.ones(2, requires_grad=True).clone()).tolist())

# /// bug
# title = "a write to a view of a non-leaf input is refused as a write to a leaf"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "a leaf Variable that requires grad is being used in an in-place operation"
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:is_node_supported_by_thunder"
# new = '''
# def base_of(x):
#     x = x.args[0] if getattr(x.target, "__name__", "") == "setitem" else x
#     return getattr(x.meta.get("example_value"), "_base", None)
# base, inputs = base_of(node), [x.meta.get("example_value") for x in node.graph.find_nodes(op="placeholder")]
# if base is not None and base.requires_grad and base._version:
#     if any(base is x or base is getattr(x, "_base", None) for x in inputs):
#         return False, None
# '''
# ///
