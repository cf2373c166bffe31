"""fractional_max_pool3d must use its three samples for depth, height and width, in that order."""
import torch
import torch.nn.functional as F

def pool(x, samples):
    return F.fractional_max_pool3d(x, 2, output_size=3, _random_samples=samples)

x = torch.arange(343.0).view(1, 1, 7, 7, 7)
print(torch.compile(pool, backend="inductor")(x, torch.tensor([[[0.1, 0.5, 0.3]]])).flatten().tolist())

# /// bug
# title = "fractional_max_pool3d swaps the random samples of depth and width"
# link = "https://github.com/pytorch/pytorch/pull/183628"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["fractional_max_pool3d|fractional_max_pool3d_with_indices|FractionalMaxPool3d"]
#
# [[neutraliser]]
# function = "torch._inductor.lowering:_fractional_pooling_offsets"
# old = "samples_loader = samples.make_loader()"
# new = '''
# read = samples.make_loader()
# samples_loader = (lambda at: read([*at[:-1], dim])) if ndims == 3 else read
# '''
# ///
