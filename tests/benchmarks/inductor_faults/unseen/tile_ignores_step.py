# /// fault
# area = "tiling"
# module = "torch._inductor.codegen.cpp"
# old = '''and outer_stride == 1'''
# new = '''and (outer_stride == 1 or outer_stride == 2)'''
# ///
"""A transposed read with a step of two is loaded into its tile as if it were dense."""

import torch


def f(x, y, z):
    return x + y.t() + z[:, ::2].t()


torch.manual_seed(0)
x, y, z = torch.randn(32, 32), torch.randn(32, 32), torch.randn(32, 64)
torch.testing.assert_close(torch.compile(f)(x, y, z), f(x, y, z))
