"""torch.func.vjp compiles. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.vjp(torch.sin, t)[0]


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a torch.func transform fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "tree_flatten of type <class 'torch.Tensor'> is not supported"
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:get_nodes_in_unsupported_ctx_regions"
# old = "for node in gm.graph.nodes:"
# new = '''
# # Wrapped tensors outlive their level, so the rest of the graph goes with it.
# openers = ("_increment_nesting", "_saved_tensors_hooks_disable")
# starts = [x for x in gm.graph.nodes if getattr(x.target, "__name__", "").endswith(openers)]
# nodes_in_unsupported_ctx_regions.update(x for x in gm.graph.nodes if starts and starts[0] <= x)
# for node in gm.graph.nodes:
# '''
# ///
