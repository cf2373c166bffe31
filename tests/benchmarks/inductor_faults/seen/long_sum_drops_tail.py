# /// fault
# area = "tails"
# module = "torch._inductor.codegen.cpp"
# old = '''f"{acc_vec} + {masked_acc_vec}"'''
# new = '''f"{acc_vec}"'''
# ///
"""A float sum of over 4096 elements leaves out the last, partial vector."""

import torch


def f(x):
    return x.sum()


x = torch.ones(4101)
torch.testing.assert_close(torch.compile(f)(x), f(x))
