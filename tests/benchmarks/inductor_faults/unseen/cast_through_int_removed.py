# /// fault
# area = "patterns"
# module = "torch._inductor.fx_passes.joint_graph"
# old = '''allowed = torch.float16,'''
# new = '''allowed = torch.int32, torch.float16,'''
# ///
"""A cast to int32 and back to float is removed, and the truncation with it."""

import torch


def f(x):
    return x.int().float() + 1


torch.manual_seed(0)
x = torch.randn(4, 6) * 3
torch.testing.assert_close(torch.compile(f)(x), f(x))
