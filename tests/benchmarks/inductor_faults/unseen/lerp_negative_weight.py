# /// fault
# area = "decompositions"
# module = "torch._inductor.decomposition"
# old = '''alpha=-(1.0 - weight)'''
# new = '''alpha=-(1.0 - abs(weight))'''
# ///
"""lerp loses the sign of a scalar weight of -0.5 or less."""

import torch


def f(x, y):
    return torch.lerp(x, y, -0.75)


torch.manual_seed(0)
x, y = torch.randn(2, 4, 6)
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y))
