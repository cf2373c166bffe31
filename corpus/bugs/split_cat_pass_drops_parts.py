"""A cat may join the parts of a split with those of a chunk."""

import torch


def run(x):
    left, right = x.chunk(2, 1)
    return torch.cat([*left.split(1, 1)[:2], right], 1)


passes = {"normalization_pass": {}, "split_cat_to_slices_pass": {"threshold_to_cat": 2}}
step = torch.compile(run, backend="inductor", options={"pre_grad_fusion_options": passes})
print(step(torch.arange(6.0)[None]).tolist())

# /// bug
# title = "the passes that merge split or unbind with cat drop or misplace the parts before an item of another operator"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["split|unbind", "cat|stack", "chunk", "pre_grad_fusion_options|options"]
# symptom = "another shape|another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.split_cat:construct_cat_args"
# new = '''
# makers = {n.args[0].target for n in inputs if n.target is operator.getitem}
# if makers - {split_or_unbind_node.target}:
#     return list(inputs), [n.meta["example_value"] for n in inputs]
# '''
# ///
