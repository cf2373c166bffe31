"""The index of a window's maximum must lie in the input, even if the whole window is zero bytes."""
import torch
import torch.nn.functional as F

def brightest(image):
    return F.max_pool2d(image, 2, padding=1, return_indices=True)[1]

image = torch.tensor([[[0, 7], [0, 0]]], dtype=torch.uint8)
print(torch.compile(brightest, backend="inductor")(image).tolist())

# /// bug
# title = "max pooling gives an index in the padding if a window holds only the dtype's lowest value"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["max_pool1d|max_pool2d|max_pool3d"]
# symptom = "result has another value"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:_max_pool_with_offsets"
# old = "return result, offsets"
# new = '''
# if any(padding):
#     found = offsets.make_loader()
#     def inside(idx):
#         overhangs = (sympy.Max(0, pad - at * step) for pad, at, step in zip(padding, idx[-n_dim:], stride))
#         skipped = [FloorDiv(overhang + gap - 1, gap) for overhang, gap in zip(overhangs, dilation)]
#         first = ops.index_expr(inductor_prims._flatten_index(skipped, kernel_size), torch.int64)
#         return ops.where(ops.eq(found(idx), ops.constant(0, torch.int64)), first, found(idx))
#     offsets = Pointwise.create(device=x.get_device(), dtype=torch.int64, inner_fn=inside, ranges=new_size)
# return result, offsets
# '''
# ///
