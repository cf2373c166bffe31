"""An elementwise result must follow the layout of its contiguous first argument."""

import torch


@torch.compile(backend="inductor")
def run(a, b):
    return a // b


print(run(torch.ones(2, 2), torch.ones(2, 2).mT).stride())

# /// bug
# title = "floor division follows the layout of its divisor"
# link = "https://github.com/pytorch/pytorch/issues/198364"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["floor_divide|rounding_mode", "floor_divide|div"]
# symptom = "strides"
# same_cause_as = "copysign_output_strides"
# ///
