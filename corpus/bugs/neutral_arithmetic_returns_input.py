"""A product with 1 is a new tensor, which can be changed without changing the input."""

import torch


@torch.compile(backend="inductor")
def run(t, scale):
    return t * scale


t = torch.ones(2)
run(t, 1).add_(5)
print(t.tolist())

# /// bug
# title = "x + 0, x - 0, x * 1 and x / 1 return x itself"
# link = "https://github.com/pytorch/pytorch/issues/197893"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["add|sub|mul|div"]
# symptom = "result shares memory differently"
# spare = 1
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.joint_graph:remove_no_ops"
# old = 'if not fake_tensors_eq(node.meta["val"], replacement.meta["val"]):'
# new = '''
# from torch._inductor.fx_utils import get_node_storage as storage_of
# returned = storage_of(node) in map(storage_of, graph.output_node().all_input_nodes)
# if returned and fake_tensors_eq(node.meta["val"], replacement.meta["val"]):
#     with graph.inserting_before(node):
#         replacement = graph.call_function(aten.clone.default, (replacement,))
#     replacement.meta.update(node.meta)
# if not fake_tensors_eq(node.meta["val"], replacement.meta["val"]):
# '''
# ///
