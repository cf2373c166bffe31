"""Two clones each have memory of their own."""

import torch


@torch.compile(backend="inductor")
def run(t):
    out = t.sin()
    return out.clone(), out.clone()


first, second = run(torch.ones(2))
print(first.data_ptr() == second.data_ptr())

# /// bug
# title = "two clones of a computed tensor are one tensor"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["clone"]
# symptom = "result shares memory differently"
# unless = ["in place"]
# spare = 1
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:remove_noop_ops"
# old = "graph.erase_node(node)"
# new = '''
# graph.erase_node(node)
# if node_storage in output_storages or src_storage in output_storages:
#     output_storages.update((node_storage, src_storage))
# '''
# ///
