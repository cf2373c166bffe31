# /// fault
# area = "buffer reuse"
# module = "torch._inductor.scheduler"
# old = '''and single_index_in_fused_node(input_buf)'''
# new = ''''''
# ///
"""A buffer is overwritten in place while the same kernel reads it in another order."""

import torch


def f(x, y):
    product = x @ y
    first = x + product.t()
    return first, first * product


torch.manual_seed(0)
x, y = torch.randn(2, 32, 32)
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y))
