"""diagonal gives a view, also beside a result that needs a gradient. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t, matrix):
    return t * 2, matrix.diagonal()


matrix = torch.ones(2, 2)
run(torch.ones(1, requires_grad=True), matrix)[1].detach().zero_()
print(matrix.tolist())

# /// bug
# title = "diagonal gives a copy in a graph that needs gradients"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "medium"
# needs = ["diagonal"]
# symptom = "shares memory differently"
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:is_node_supported_by_thunder"
# new = '''
# if node.target in ("diagonal", torch.diagonal):
#     if any(getattr(x.meta.get("example_value"), "requires_grad", False) for x in node.graph.nodes):
#         return False, None
# '''
# ///
