"""The index that adaptive max pooling returns must be that of its maximum, even if that is NaN."""
import torch
import torch.nn.functional as F

def peaks(signal):
    return F.adaptive_max_pool1d(signal, 2, return_indices=True)

signal = torch.tensor([[1.0, torch.nan, 2.0]])
print([each.tolist() for each in torch.compile(peaks, backend="inductor")(signal)])

# /// bug
# title = "adaptive max pooling with uneven windows returns a NaN with the index of another element"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["adaptive_max_pool1d|adaptive_max_pool2d", "nan"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:_adaptive_pooling_fn_with_idx"
# old = "ops.gt(val, maxval)"
# new = "ops.logical_or(ops.gt(val, maxval), ops.ne(val, val))"
# ///
