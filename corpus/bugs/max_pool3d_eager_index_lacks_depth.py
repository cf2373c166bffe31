"""The index of a window's maximum lies in that window, even if the whole window is zero bytes."""

import torch


@torch.compile(backend="inductor")
def run(volume):
    return torch.nn.functional.max_pool3d(volume, 2, return_indices=True)[1]


volume = torch.zeros(1, 2, 4, 2, 2, dtype=torch.uint8)
print(run(volume.contiguous(memory_format=torch.channels_last_3d)).flatten().tolist())

# /// bug
# title = "eager's channels-last max_pool3d gives an index outside a window that holds only the dtype's lowest value, and Inductor's does not"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["max_pool3d"]
# symptom = "result has another value"
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:_max_pool_with_indices"
# old = "return vals, indices"
# new = '''
# if dim == 3 and x.is_cpu and not x.is_contiguous():
#     if x.movedim(-4, -1).is_contiguous():
#         # Eager forgets the depth only in the channels that do not fill a vector of 32 bytes.
#         channels, lanes = x.shape[-4], 32 // x.dtype.itemsize
#         rest = torch.arange(channels, device=x.device).view(-1, 1, 1, 1) >= channels // lanes * lanes
#         lowest = -math.inf if x.is_floating_point() else torch.iinfo(x.dtype).min
#         indices = torch.where((vals == lowest) & rest, indices % (x.shape[-2] * x.shape[-1]), indices)
# return vals, indices
# '''
# ///
