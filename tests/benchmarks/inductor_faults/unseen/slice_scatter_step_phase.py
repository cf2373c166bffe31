# /// fault
# area = "lowerings"
# module = "torch._inductor.lowering"
# old = '''ModularIndexing(idx[dim] - start, 1, step)'''
# new = '''ModularIndexing(idx[dim], 1, step)'''
# ///
"""A stepped slice_scatter counts its steps from zero instead of from the start."""

import torch


def f(x, y):
    return torch.slice_scatter(x, y, dim=1, start=1, step=2)


torch.manual_seed(0)
x, y = torch.randn(4, 8), torch.randn(4, 4)
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y))
