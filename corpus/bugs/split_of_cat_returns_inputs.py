"""The parts of a cat do not share memory with the tensors that were joined."""

import torch


@torch.compile(backend="inductor")
def run(left, right):
    return torch.cat([left, right], dim=1).split([1, 3], dim=1)


left = torch.zeros(1, 1)
run(left, torch.zeros(1, 3))[0].add_(10)
print(left.tolist())

# /// bug
# title = "splitting a cat where it was joined returns the tensors that were joined"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["split", "cat"]
# symptom = "shares memory differently"
# unless = ["pre_grad_fusion_options"]
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:is_valid_cat_splitwithsizes"
# new = '''
# returned = [*map(get_node_storage, match.graph.output_node().all_input_nodes)]
# if any(get_node_storage(joined) in returned for joined in filter_nodes(match.nodes, aten.cat)):
#     return False
# '''
# ///
