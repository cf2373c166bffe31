"""Max pooling of a channels-last int8 tensor is refused in both modes or in neither."""

import torch


@torch.compile(backend="inductor")
def run(volume):
    return torch.nn.functional.max_pool3d(volume, 3)


volume = torch.ones(1, 2, 6, 6, 6, dtype=torch.int8)
try:
    print(run(volume.contiguous(memory_format=torch.channels_last_3d)).shape)
except RuntimeError:
    print("refused")

# /// bug
# title = "eager refuses to max-pool a channels-last tensor of narrow integers that has more positions than they can count, and Inductor pools it"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["max_pool2d|max_pool3d"]
# symptom = "loses eager's RuntimeError"
#
# [[neutraliser]]
# function = "torch._meta_registrations:meta_max_pool2d_with_indices"
# new = '''
# if input.dtype in (torch.int8, torch.uint8, torch.int16):
#     if utils.suggest_memory_format(input) == torch.channels_last:
#         torch._check(math.prod(input.shape[-2:]) < 2 ** (8 * input.dtype.itemsize - 1))
# '''
#
# [[neutraliser]]
# function = "torch._meta_registrations:meta_max_pool3d_with_indices"
# new = '''
# if input.dtype in (torch.int8, torch.uint8, torch.int16):
#     if utils.suggest_memory_format(input) == torch.channels_last_3d:
#         torch._check(math.prod(input.shape[-3:]) < 2 ** (8 * input.dtype.itemsize - 1))
# '''
# ///
