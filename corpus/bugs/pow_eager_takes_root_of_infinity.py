"""A power of -0.5 is the same compiled and eagerly, also for minus infinity."""

import torch


@torch.compile(backend="inductor")
def run(x):
    return x.pow(-0.5)


print(run(torch.tensor([-torch.inf, 4.0])).tolist())

# /// bug
# title = "eager computes a power of -0.5 as rsqrt, which is NaN for minus infinity where the compiled pow is 0"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["pow", "inf|special values"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:pow"
# new = '''
# if isinstance(b, float) and b == -0.5:
#     return rsqrt(a)
# '''
# ///
