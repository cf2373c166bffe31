"""With an integer exponent, ldexp takes its layout from its first argument alone."""

import torch


@torch.compile(backend="inductor")
def run(mantissa, exponent):
    return torch.ldexp(mantissa, exponent)


print(run(torch.ones(3).expand(2, 3), torch.ones(3, 2, dtype=torch.int64).mT).stride())

# /// bug
# title = "ldexp of an expanded tensor follows the layout of its integer exponent"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["ldexp"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:ldexp"
# new = '''
# if self.is_floating_point() and utils.is_integer_dtype(other.dtype):
#     self = self.clone()
# '''
# ///
