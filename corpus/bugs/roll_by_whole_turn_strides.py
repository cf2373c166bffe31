"""A roll of a channels-last tensor by its whole width is contiguous in eager mode."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(images):
    return images.roll(2, -1)


print(run(torch.ones(2, 3, 4, 2).contiguous(memory_format=torch.channels_last)).stride())

# /// bug
# title = "a roll by a whole turn keeps a channels-last layout that eager drops"
# versions = ["2.7", "2.8", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["roll"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._refs:roll"
# old = "idx = torch.arange(size, device=a.device)"
# new = '''
# if isinstance(start, int) and start == 0:
#     a = a.contiguous()
# idx = torch.arange(size, device=a.device)
# '''
# ///
