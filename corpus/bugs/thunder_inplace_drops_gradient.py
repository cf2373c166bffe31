"""A result still needs a gradient after an in-place change of the argument that it comes from. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    t.add_(1)
    return t * 2


print(run(torch.ones(2, requires_grad=True).clone()).requires_grad)

# /// bug
# title = "what is computed from an input after a write to it needs no gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "high"
# needs = ["in place"]
# any_operator = true
# symptom = "differs in requires_grad"
# unless = ["ceil", "floor", "sign", "round", "trunc"]
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:is_node_supported_by_thunder"
# new = '''
# written = (node.args[0] if getattr(node.target, "__name__", "") == "setitem" else node).meta.get("example_value")
# if any(written is x.meta.get("example_value") for x in node.graph.find_nodes(op="placeholder")):
#     if isinstance(written, torch.Tensor) and written.requires_grad and written._version:
#         return False, None
# '''
# ///
