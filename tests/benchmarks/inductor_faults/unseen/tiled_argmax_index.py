# /// fault
# area = "tiling"
# module = "torch._inductor.codegen.cpp"
# old = '''return self.transform_indexing(index)'''
# new = '''return index'''
# ///
"""An argmax or argmin in a 2D tile reports the tile's first index."""

import torch


def f(x, y):
    return (x + y.t()).argmax(1)


torch.manual_seed(0)
x, y = torch.randn(2, 32, 32)
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y))
