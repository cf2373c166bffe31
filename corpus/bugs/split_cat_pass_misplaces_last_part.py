"""The optional pass that merges split with cat must allow a part to be used twice."""
import torch

def closed(path):
    first, second, third = torch.split(path, [1, 1, 1], 1)
    return torch.cat([first, second, third, first], 1) * 2

passes = {"normalization_pass": {}, "split_cat_to_slices_pass": {"threshold_to_cat": 2}}
step = torch.compile(closed, backend="inductor", options={"pre_grad_fusion_options": passes})
print(step(torch.arange(6.0).view(2, 3)).tolist())

# /// bug
# title = "the passes that merge split or unbind with cat mishandle a last part that is repeated or has another source"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["split|unbind", "cat|stack", "pre_grad_fusion_options|options"]
# symptom = "another shape|exceeds dimension size"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.split_cat:construct_cat_args"
# new = '''
# parts = [n for n in inputs if n.target is operator.getitem and n.args[0].target == split_or_unbind_node.target]
# if len(parts) > 1 and parts[-1] is inputs[-1]:
#     if parts[-1] in parts[:-1] or parts[-1].args[0] is not parts[-2].args[0]:
#         return list(inputs), [n.meta["example_value"] for n in inputs]
# '''
# ///
