# /// fault
# area = "vector code"
# module = "torch._inductor.codegen.cpp"
# old = '''at::vec::minimum({a}, {b})'''
# new = '''at::vec::clamp_max({a}, {b})'''
# ///
"""Vectorized minimum loses a NaN in its second operand."""

import torch


def f(x, y):
    return torch.minimum(x, y)


torch.manual_seed(0)
x, y = torch.randn(2, 64)
y[3] = torch.nan
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y), equal_nan=True)
