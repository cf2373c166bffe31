# /// fault
# area = "vector code"
# module = "torch._inductor.codegen.cpp"
# old = '''other_vec_var)};'''
# new = '''other_vec_var) if dtype.itemsize < 8 else body_vec_var};'''
# ///
"""A partly masked vector of a 64-bit dtype does not get the fill value in its masked lanes."""

import torch


def f(x):
    return torch.nn.functional.pad(x, (3, 1), value=2.0)


torch.manual_seed(0)
x = torch.randn(4, 60, dtype=torch.float64)
torch.testing.assert_close(torch.compile(f)(x), f(x))
