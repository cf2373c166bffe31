# /// fault
# area = "patterns"
# module = "torch._inductor.fx_passes.post_grad"
# old = '''if cat_items_args_order !='''
# new = '''if sorted(cat_items_args_order) !='''
# ///
"""A split whose pieces are concatenated in another order is removed as a no-op."""

import torch


def f(x):
    a, b = x.split([2, 4], dim=1)
    return torch.cat([b, a], dim=1) + 1


torch.manual_seed(0)
x = torch.randn(4, 6)
torch.testing.assert_close(torch.compile(f)(x), f(x))
