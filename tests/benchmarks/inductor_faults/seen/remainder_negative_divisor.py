# /// fault
# area = "vector code"
# module = "torch._inductor.codegen.cpp"
# old = '''remainder_integral({a}, {b})'''
# new = '''remainder_integral({a}, ({b}).abs())'''
# ///
"""Vectorized integer remainder ignores the sign of a negative divisor."""

import torch


def f(x, y):
    return x % y


x, y = torch.arange(64), torch.full((64,), -5)
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y))
