"""grid_sample takes a NaN in the grid for -1, as its documentation says."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(image, grid):
    return F.grid_sample(image, grid, padding_mode="border", align_corners=True)


image = torch.tensor([[[[1.0, 2.0], [3.0, 4.0]]]])
print(run(image, torch.tensor([[[[torch.nan, 1.0]]]])).tolist())

# /// bug
# title = "grid_sample with border or reflection padding gives 0 for a NaN coordinate"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["grid_sample|grid_sampler|grid_sampler_2d", "nan"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_grid_sampler_2d"
# old = "return compute_coordinates(coords_un, size)"
# new = '''
# index = compute_coordinates(coords_un, size)
# return torch.where(index.isnan(), 0, index) if padding_mode else index
# '''
# ///
