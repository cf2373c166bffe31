"""A power of a number is contiguous, so that a reshape of it is a view."""

import torch


@torch.compile(backend="aot_eager")
def run(exponents):
    weights = torch.pow(2.0, exponents)
    return weights, weights.reshape(-1)


weights, flat = run(torch.arange(6.0).view(2, 3).mT)
flat.zero_()
print(weights.tolist())

# /// bug
# title = "a power of a number is traced with its exponent's layout, so that a reshape of it is a copy"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "medium"
# needs = ["pow", "reshape|flatten"]
# symptom = "shares memory"
# same_cause_as = "pow_scalar_base_strides"
# ///
