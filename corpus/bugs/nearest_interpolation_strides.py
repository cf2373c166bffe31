"""Nearest interpolation along one dimension gives a contiguous result."""

import torch


@torch.compile(backend="aot_eager")
def run(signal):
    return torch.nn.functional.interpolate(signal, size=3)


print(run(torch.arange(4.0).view(2, 1, 2).permute(2, 0, 1)).stride())

# /// bug
# title = "nearest interpolation along one dimension follows the layout of a permuted input"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "low"
# needs = ["interpolate"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_upsample_nearest"
# old = "return result"
# new = "return result.contiguous() if result.ndim == 3 else result"
# ///
