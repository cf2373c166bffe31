"""On the CPU, batch_norm gives a contiguous result for a transposed input."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(rows, mean, variance):
    return F.batch_norm(rows.t(), mean, variance)


print(run(torch.ones(3, 2), torch.zeros(3), torch.ones(3)).stride())

# /// bug
# title = "batch_norm on the CPU follows the layout of a transposed input"
# link = "https://github.com/pytorch/pytorch/pull/192681"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["batch_norm"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:native_batch_norm_helper"
# old = "save_mean = save_mean.to(dtype=input.dtype)"
# new = '''
# if not utils.is_contiguous_or_false(input):
#     output = output.contiguous(memory_format=utils.suggest_memory_format(input))
# save_mean = save_mean.to(dtype=input.dtype)
# '''
# ///
