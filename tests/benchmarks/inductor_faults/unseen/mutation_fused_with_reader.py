# /// fault
# area = "buffer reuse"
# module = "torch._inductor.scheduler"
# old = '''
# and read.index == write.index
#                 and read.size == write.size'''
# new = '''and read.size == write.size'''
# ///
"""A write to an input is fused with a read of its other elements."""

import torch


def f(x):
    x.add_(x.flip(0))
    return x


torch.manual_seed(0)
x = torch.randn(64)
torch.testing.assert_close(torch.compile(f)(x.clone()), f(x.clone()))
