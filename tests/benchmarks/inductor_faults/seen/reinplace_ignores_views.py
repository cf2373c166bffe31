# /// fault
# area = "buffer reuse"
# module = "torch._inductor.fx_passes.reinplace"
# old = '''node, shared_view_nodes, copy_node=None,'''
# new = '''node, [mutated_arg], copy_node=None,'''
# ///
"""index_put is made in-place although a view of its operand is read afterwards."""

import torch


def f(x, index):
    product = x @ x
    view = product.t()
    return view + product.index_put((index,), x[:2])


torch.manual_seed(0)
x, index = torch.randn(6, 6), torch.tensor([1, 4])
torch.testing.assert_close(torch.compile(f)(x, index), f(x, index))
