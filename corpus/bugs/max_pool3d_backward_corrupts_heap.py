"""The gradient of max pooling must land on the maximum for a transposed input too."""
import torch
import torch.nn.functional as F

def shrink(volume):
    return F.max_pool3d(volume, 3)

# No window overhangs, or a wrong index would lie outside the gradient and corrupt the heap.
volume = torch.zeros(1, 1, 3, 3, 3).transpose(-1, -2)
volume[0, 0, 0, 0, 2] = 1
torch.compile(shrink, backend="inductor")(volume.requires_grad_()).sum().backward()
print(volume.grad.nonzero().tolist())

# /// bug
# title = "max pooling of a transposed input with a large window gives wrong indices and gradients"
# link = "https://github.com/pytorch/pytorch/pull/197596"
# versions = ["2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["max_pool2d|max_pool3d|adaptive_max_pool2d", "t|transpose|permute|T|mT"]
#
# [[neutraliser]]
# function = "torch._inductor.lowering:_max_pool_with_offsets"
# old = "offsets = Reduction.create("
# new = '''
# load = fn_inner
# if n_dim > 1 and sympy_product(kernel_size) >= config.unroll_reductions_threshold:
#     def fn_inner(idx, window):
#         offset = inductor_prims._flatten_index([sympy.expand(i) for i in window], kernel_size)
#         return load(idx, window), ops.index_expr(offset, torch.int64)
# offsets = Reduction.create(
# '''
# ///
