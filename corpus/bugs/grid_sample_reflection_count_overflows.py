"""With reflection padding, an image repeats in the same way however far out it is sampled."""
import torch
import torch.nn.functional as F

def tiled(texture, grid):
    return F.grid_sample(texture, grid, padding_mode="reflection", align_corners=True)

texture = torch.tensor([[1.0, 2.0], [3.0, 4.0]]).repeat(1, 3, 1, 1)
grid = torch.full((1, 2, 4, 32), 400.5).movedim(1, -1)
print(torch.compile(tiled, backend="inductor")(texture, grid).unique().tolist())

# /// bug
# title = "grid_sample counts reflections in an int8, and mirrors a point that is more than 127 images away wrongly"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["grid_sample|grid_sampler|grid_sampler_2d"]
# symptom = "has another value|raises RuntimeError"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_grid_sampler_2d"
# old = "(coords2 / coords_span).floor()"
# new = "(coords2 / coords_span).floor().fmod(2)"
# ///
