"""An elementwise result must follow the layout of its transposed first argument."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(a, b):
    return torch.fmin(a, b)


print(run(torch.ones(2, 2).mT, torch.ones(2, 2)).stride())

# /// bug
# title = "fmin and fmax do not follow the layout of their first argument"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["fmin|fmax"]
# symptom = "strides"
# same_cause_as = "elementwise_decomposition_strides"
# ///
