"""An integer linspace drops the fractions of its ends before it steps, as eager does."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(frames):
    return frames[torch.linspace(0.9, 7.9, 3, dtype=torch.int64)]


print(run(torch.arange(8.0)).tolist())

# /// bug
# title = "linspace of integers steps between ends that still have their fractions"
# link = "https://github.com/pytorch/pytorch/pull/187396"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "high"
# needs = ["linspace"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._refs:linspace"
# new = '''
# def whole(x):
#     if isinstance(x, TensorLike):
#         return x.trunc() if x.is_floating_point() else x
#     return sym_int(x) if isinstance(x, FloatLike) else x
# if dtype is not None and utils.is_integer_dtype(dtype):
#     start, end = whole(start), whole(end)
# '''
# ///
