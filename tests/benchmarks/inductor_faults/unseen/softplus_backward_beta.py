# /// fault
# area = "gradients"
# module = "torch._decomp.decompositions"
# old = '''z = (x * beta).exp()'''
# new = '''z = x.exp()'''
# ///
"""The gradient of softplus leaves beta out of the exponential."""

import torch


def f(x):
    return torch.nn.functional.softplus(x, beta=2.0)


torch.manual_seed(0)
x = torch.randn(4, 8, requires_grad=True)
actual, expected = (torch.autograd.grad(g(x).sum(), x) for g in (torch.compile(f), f))
torch.testing.assert_close(actual, expected)
