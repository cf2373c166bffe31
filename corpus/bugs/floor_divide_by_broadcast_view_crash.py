"""The floor quotient of a transposed tensor and a scalar tensor can be reshaped."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(values, width):
    return torch.div(values, width, rounding_mode="floor").reshape(-1)


print(run(torch.arange(6.0).view(2, 3).mT, torch.tensor(2.0)).tolist())

# /// bug
# title = "a floor division by a broadcast tensor is traced as contiguous, so that a reshape of it fails"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "loud"
# needs = ["floor_divide|rounding_mode", "floor_divide|div"]
# error = "view size is not compatible"
# same_cause_as = "copysign_output_strides"
# ///
