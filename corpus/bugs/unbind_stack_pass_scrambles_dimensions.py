"""Columns that are stacked as rows give the transpose, also under the optional pass that merges unbind with stack."""
import torch

def transposed(table):
    return torch.stack(torch.unbind(table, 1), 0) * 2

options = {"pre_grad_fusion_options": {"normalization_pass": {}, "unbind_stack_to_slices_pass": {}}}
print(torch.compile(transposed, backend="inductor", options=options)(torch.arange(6.0).view(2, 3)).tolist())

# /// bug
# title = "the pass that merges unbind with stack scrambles a stack along another dimension, and fails on the last"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["unbind", "stack", "pre_grad_fusion_options|options"]
# symptom = "result has another value|Dimension out of range"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.split_cat:unbind_stack_to_slices"
# old = 'inputs = get_arg_value(stack_node, 0, "tensors")'
# new = '''
# rank = stack_node.meta["example_value"].dim()
# along = (get_arg_value(stack_node, 1, "dim") or 0) % rank
# if along == rank - 1 or along != (get_arg_value(unbind_node, 1, "dim") or 0) % rank:
#     continue
# inputs = get_arg_value(stack_node, 0, "tensors")
# '''
# ///
