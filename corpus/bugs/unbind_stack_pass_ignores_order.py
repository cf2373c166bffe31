"""The optional pass that merges unbind with stack must keep the order of the parts."""
import torch

def swapped(pixels):
    red, green, blue = torch.unbind(pixels, 0)
    return torch.stack([blue, green, red], 0) * 2

options = {"pre_grad_fusion_options": {"normalization_pass": {}, "unbind_stack_to_slices_pass": {}}}
print(torch.compile(swapped, backend="inductor", options=options)(torch.arange(6.0).view(3, 2)).tolist())

# /// bug
# title = "the passes that merge unbind with stack or cat ignore the order of the parts"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["unbind", "stack|cat", "pre_grad_fusion_options|options"]
# symptom = "result has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.split_cat:update_args_from_unbind_getitem"
# old = "if size == len(getitem_indices):"
# new = "if getitem_indices == list(range(size)):"
# ///
