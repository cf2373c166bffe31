# /// fault
# area = "decompositions"
# module = "torch._inductor.decomposition"
# old = '''
# keepdim=True)
#             return alpha * out + beta * self'''
# new = '''
# keepdim=True)
#             return alpha * out + self'''
# ///
"""A small addmm with a single row ignores beta."""

import torch


def f(bias, x, y):
    return torch.addmm(bias, x, y, beta=0.5)


torch.manual_seed(0)
bias, x, y = torch.randn(6), torch.randn(1, 4), torch.randn(4, 6)
torch.testing.assert_close(torch.compile(f)(bias, x, y), f(bias, x, y))
