# /// fault
# area = "lowerings"
# module = "torch._inductor.lowering"
# old = '''Min(hstart + kernel_size[i], h[i] + padding[i])'''
# new = '''hstart + kernel_size[i]'''
# ///
"""Average pooling with ceil_mode counts the part of a window that overhangs the padding."""

import torch


def f(x):
    return torch.nn.functional.avg_pool2d(x, 3, stride=2, ceil_mode=True)


torch.manual_seed(0)
x = torch.randn(1, 2, 8, 8)
torch.testing.assert_close(torch.compile(f)(x), f(x))
