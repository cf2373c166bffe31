# /// fault
# area = "gradients"
# module = "torch._decomp.decompositions"
# old = '''grad_input, index, source, accumulate=True'''
# new = '''grad_input, index, source, accumulate=False'''
# ///
"""The gradients of overlapping unfold windows overwrite each other instead of adding up."""

import torch


def f(x):
    return x.unfold(1, 3, 2).sin()


torch.manual_seed(0)
x = torch.randn(4, 9, requires_grad=True)
actual, expected = (torch.autograd.grad(g(x).sum(), x) for g in (torch.compile(f), f))
torch.testing.assert_close(actual, expected)
