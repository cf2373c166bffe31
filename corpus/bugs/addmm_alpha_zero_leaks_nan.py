"""addmm with alpha=0 ignores its product in eager mode, even if that is infinite."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(bias, left, right):
    return torch.addmm(bias, left, right, alpha=0)


print(run(torch.ones(1), torch.tensor([[torch.inf]]), torch.ones(1, 2)).tolist())

# /// bug
# title = "addmm with alpha=0 makes NaN of an infinite product"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["addmm", "alpha"]
# unless = ["beta"]
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:addmm"
# new = '''
# if alpha == 0:
#     return NotImplemented
# '''
# ///
