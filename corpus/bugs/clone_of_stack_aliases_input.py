"""A clone has memory of its own."""

import torch


@torch.compile(backend="inductor")
def run(t):
    return torch.stack([t]).clone()


t = torch.ones(2)
run(t).add_(5)
print(t.tolist())

# /// bug
# title = "the clone of a stack of one tensor aliases that tensor"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["clone", "stack|cat"]
# symptom = "result shares memory differently"
# spare = 1
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:remove_noop_ops"
# old = "graph.erase_node(node)"
# new = '''
# graph.erase_node(node)
# if src_storage in input_storages:
#     input_storages.add(node_storage)
# '''
# ///
