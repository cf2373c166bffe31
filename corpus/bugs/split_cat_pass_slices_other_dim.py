"""A cat may join the parts of two splits that were made along different dimensions."""

import torch
import torch._inductor.config


def run(x):
    left, right = x.chunk(2, 1)
    return torch.cat([*left.split(1, 0)[:3], right], 0)


options = dict.fromkeys(["normalization_aten_pass", "split_cat_aten_pass"], {"threshold_to_cat": 2})
with torch._inductor.config.patch(post_grad_fusion_options=options):
    print(torch.compile(run, backend="inductor")(torch.ones(5, 8)).shape)

# /// bug
# title = "split_cat_aten_pass slices one split along the dimension of another"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["cat", "split"]
# error = "Sizes of tensors must match except in dimension"
# other_errors = ["Expected a value of type 'int' for argument 'dim'"]
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.split_cat:merge_split_cat_aten"
# old = "split_dim,  # type: ignore[possibly-undefined]"
# new = "cat_dim or 0,"
# ///
