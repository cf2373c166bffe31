"""lerp of 16-bit floats works in float32 and rounds once, so a point between two finite ends is finite."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(start, end, weight):
    return torch.lerp(start, end, weight), torch.lerp(start, end, 0.25)


start, end = torch.tensor([[-40000.0], [40000.0]], dtype=torch.float16)
print(run(start, end, torch.tensor([0.25], dtype=torch.float16)))

# /// bug
# title = "lerp of 16-bit floats rounds the difference of its ends, which can overflow"
# versions = ["2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "high"
# needs = ["lerp", "float16|bfloat16|half"]
# symptom = "has another value"
#
# # An expanded operand stays expanded, or it would have a say in the result's layout.
# [[neutraliser]]
# function = "torch._inductor.decomposition:_lerp_tensor"
# new = '''
# def widened(x):
#     return x[tuple(slice(1 if statically_known_true(s == 0) else None) for s in x.stride())].float().expand(x.shape)
# if start.dtype == end.dtype and start.dtype in (torch.float16, torch.bfloat16):
#     return _lerp_tensor(widened(start), widened(end), widened(weight)).to(start.dtype)
# '''
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:_lerp_scalar"
# new = '''
# def widened(x):
#     return x[tuple(slice(1 if statically_known_true(s == 0) else None) for s in x.stride())].float().expand(x.shape)
# if start.dtype == end.dtype and start.dtype in (torch.float16, torch.bfloat16):
#     return _lerp_scalar(widened(start), widened(end), weight).to(start.dtype)
# '''
# ///
