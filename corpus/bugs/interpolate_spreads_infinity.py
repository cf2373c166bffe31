"""Stretching each row must not let an infinity into the row above."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(mask):
    return F.interpolate(mask, (2, 4), mode="bilinear")


print(run(torch.tensor([[[[1.0, 2.0], [-torch.inf, 3.0]]]]))[0, 0, 0].tolist())

# /// bug
# title = "linear interpolation gives NaN beside an infinity, even along a dimension that keeps its size"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["interpolate"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_upsample_linear"
# new = '''
# from torch.fx.experimental.symbolic_shapes import statically_known_true as known
#
# def blended(v1, v2, weight, dim):
#     # Eager does not read the neighbour along a dimension that keeps its size.
#     neighbour = v1 if known(input.shape[2 + dim] == output_size[dim]) else v2
#     step = v2 - v1
#     return torch.where(step.isfinite(), v1 + step * weight, v1 * (1 - weight) + neighbour * weight)
# '''
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_upsample_linear"
# old = "v1 + torch.mul(v2 - v1, xscale)"
# new = "blended(v1, v2, xscale, i)"
# ///
