"""A number raised to a tensor is contiguous, as in eager."""

import torch


@torch.compile(backend="inductor")
def run(t):
    return 0.5**t


print(run(torch.ones(2, 2).mT).stride())

# /// bug
# title = "a number raised to a transposed tensor gets that tensor's layout"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["pow"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._refs:pow"
# new = '''
# if isinstance(a, Number) and isinstance(b, TensorLike):
#     b = b.contiguous()
# '''
# ///
