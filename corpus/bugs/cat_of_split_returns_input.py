"""The result of cat has memory of its own, even if it joins all the parts of a split."""

import torch


@torch.compile(backend="inductor")
def run(image):
    return torch.cat(image.split([1, 3], dim=1), dim=1)


image = torch.zeros(2, 4)
run(image).add_(10)
print(image.tolist())

# /// bug
# title = "a cat of all the parts of a split returns the tensor that was split"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["cat", "split"]
# symptom = "shares memory differently"
# unless = ["pre_grad_fusion_options"]
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:is_valid_splitwithsizes_cat"
# new = '''
# returned = [*map(get_node_storage, match.graph.output_node().all_input_nodes)]
# if get_node_storage(match.output_node()) in returned:
#     return False
# '''
# ///
