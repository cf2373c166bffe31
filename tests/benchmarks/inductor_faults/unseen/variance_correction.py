# /// fault
# area = "lowerings"
# module = "torch._inductor.lowering"
# old = '''denom = Max(denom - correction, 0)'''
# new = '''denom = Max(denom - 1, 0)'''
# ///
"""A variance over few elements takes any nonzero correction to be one."""

import torch


def f(x):
    return x.var(1, correction=2)


torch.manual_seed(0)
x = torch.randn(4, 6)
torch.testing.assert_close(torch.compile(f)(x), f(x))
