"""The floor quotient of two negative integers is not negative. Needs `--backend inductor-triton`."""

import torch


@torch.compile(backend="eager")
def run(a, b):
    return a // b


a = torch.tensor([-(2**31), -(2**31), -7], dtype=torch.int32)
print(run(a, torch.tensor([-2, -3, -2], dtype=torch.int32)).tolist())

# /// bug
# title = "a Triton floor division of the lowest integer by a negative one has the wrong sign"
# versions = ["2.14"]
# backend = "inductor-triton"
# stage = "backend"
# severity = "high"
# needs = ["floor_divide|rounding_mode", "floor_divide|div"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.triton:TritonOverrides.floordiv"
# new = "dividend, divisor = a, b"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.triton:TritonOverrides.floordiv"
# old = "return ops.where(b_zero, zero, quot)"
# new = '''
# stayed_negative = ops.logical_and(ops.logical_and(b_neg, a_neg), ops.lt(dividend, zero))
# overflowed = ops.logical_and(stayed_negative, ops.ne(b, one))
# untouched = ops.truncdiv(ops.where(overflowed, dividend, a), ops.where(overflowed, divisor, b))
# quot = ops.where(overflowed, untouched, quot)
# return ops.where(b_zero, zero, quot)
# '''
# ///
