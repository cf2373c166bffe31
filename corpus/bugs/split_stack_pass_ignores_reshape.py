"""Parts that are reshaped and stacked keep their elements, also under the optional pass that moves the reshape."""

import torch


def paired(table):
    left, right = torch.split(table, [4, 4], 1)
    return torch.stack([torch.reshape(left, (4, 2)), torch.reshape(right, (4, 2))], dim=1) * 2


passes = {"normalization_pass": {}, "move_reshape_out_of_split_stack_pass": {}}
step = torch.compile(paired, backend="inductor", options={"pre_grad_fusion_options": passes})
print(step(torch.arange(16.0).view(2, 8)).tolist())

# /// bug
# title = "the pass that moves a reshape out from between split and stack scrambles the elements"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["split", "reshape", "stack", "pre_grad_fusion_options|options"]
# symptom = "result has another value"
#
# # One view does for the stack only if as many rows lie before its dimension as before the split's.
# [[neutraliser]]
# function = "torch._inductor.fx_passes.split_cat:move_reshape_out_of_split_stack"
# old = "stack_dim = _get_dim(stack_node)"
# new = '''
# stack_dim = _get_dim(stack_node)
# from math import prod
# rows = prod(stack_node.meta["example_value"].shape[:stack_dim])
# if stack_dim != split_dim or rows != prod(split_node.meta["example_value"][0].shape[:split_dim]):
#     continue
# '''
# ///
