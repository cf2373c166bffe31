"""A computed view can be written to and then narrowed. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(a, b):
    flat = (a + b).reshape(-1)
    flat.copy_(flat.flip(0))
    return flat.narrow(0, 0, 1) + 1


print(run(torch.ones(2), torch.ones(1, requires_grad=True)).tolist())

# /// bug
# title = "a view that leaves Thunder's part of a graph cannot be written to, or used after a write"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "This view was created inside a custom Function"
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:is_node_supported_by_thunder"
# new = '''
# def root_of_view(x):
#     x = x.args[0] if getattr(x.target, "__name__", "") == "setitem" else x
#     return getattr(x.meta.get("example_value"), "_base", None)
# base, inputs = root_of_view(node), [x.meta.get("example_value") for x in node.graph.find_nodes(op="placeholder")]
# is_written = base is not None and base.requires_grad and base._version
# if is_written and "is_probe" not in thunder_options and not any(base is x for x in inputs):
#     views = [x for x in node.graph.nodes if root_of_view(x) is base]
#     end = max([*views, *(user for x in views for user in x.users)])
#     between = [x for x in node.graph.nodes if views[0] <= x <= end and x.op.startswith("call")]
#     between = [x for x in between if isinstance(x.meta.get("example_value"), torch.Tensor)]
#     probe = {**thunder_options, "is_probe": True}
#     if end.op == "output" or not all(is_node_supported_by_thunder(x, probe)[0] for x in between):
#         return False, None
# '''
# ///
