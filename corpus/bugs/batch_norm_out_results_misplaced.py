"""Batch normalisation with out= writes each result to the tensor that was given for it."""

import torch


@torch.compile(backend="aot_eager")
def run(batch):
    mean, variance = torch.zeros(2), torch.ones(2)
    out = torch.empty(2, 2), torch.empty(2), torch.empty(2)
    torch._native_batch_norm_legit(batch, None, None, mean, variance, True, 0.1, 1e-5, out=out)
    return out


print(run(torch.tensor([[1.0, 2.0], [3.0, 8.0]])))

# /// bug
# title = "_native_batch_norm_legit with out= mixes up its results and its running statistics"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "high"
# needs = ["_native_batch_norm_legit"]
#
# [[neutraliser]]
# function = "torch._subclasses.functional_tensor:FunctionalTensorMode.__torch_dispatch__"
# new = '''
# if func is torch.ops.aten._native_batch_norm_legit.out:
#     given = kwargs["out"], kwargs["save_mean"], kwargs["save_invstd"]
#     with self:
#         results = torch.ops.aten._native_batch_norm_legit.default(*args)
#         # Only training saves the batch's statistics.
#         for tensor, result in zip(given, results if args[5] else results[:1]):
#             tensor.copy_(result)
#     return given
# '''
# ///
