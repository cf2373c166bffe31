"""With padding_mode="zeros", a point outside the image is 0, whatever the image holds."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(depth, grid):
    return F.grid_sample(depth, grid, align_corners=True)


depth = torch.tensor([[[[torch.inf, 2.0], [3.0, 4.0]]]])
print(run(depth, torch.tensor([[[[5.0, 5.0], [1.0, 1.0]]]])).tolist())

# /// bug
# title = "grid_sample gives NaN at and beyond the border if the first pixel is not finite"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["grid_sample|grid_sampler|grid_sampler_2d", "inf"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_grid_sampler_2d"
# old = "return a[N_idx, C_idx, idx_y, idx_x] * w_"
# new = '''
# # The CPU's kernel masks the pixel and leaves the weight alone.
# if a.device.type == "cpu" and isinstance(w, Tensor):
#     w_ = w.reshape(w_.shape)
# inside = in_bounds_cond(ix, iy).reshape(w_.shape)
# return torch.where(inside, a[N_idx, C_idx, idx_y, idx_x], 0) * w_
# '''
# ///
