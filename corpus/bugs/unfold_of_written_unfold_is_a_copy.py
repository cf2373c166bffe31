"""A view of a tensor that was written to through an unfold shares that tensor's memory."""

import torch


@torch.compile(backend="inductor")
def run(t):
    windows = (t + 1).unfold(-1, 1, 3)
    windows.add_(1)
    return windows, windows.unfold(1, 2, 3)


windows, pairs = run(torch.ones(2, 4))
windows.zero_()
print(pairs.tolist())

# /// bug
# title = "the unfold of an unfold that was written to is a copy"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["unfold", "in place"]
# symptom = "result shares memory differently"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:unfold"
# new = '''
# from torch._inductor.fx_utils import get_node_storage as storage_of
# node = V.graph.current_node
# if [*map(storage_of, node.graph.output_node().all_input_nodes)].count(storage_of(node)) > 1:
#     return fallback_handler(aten.unfold.default, add_to_fallback_set=False)(x, dimension, size, step)
# '''
# ///
