# /// fault
# area = "decompositions"
# module = "torch._inductor.decomposition"
# old = '''
# dim = dim + len(inp.shape) if dim < 0 else dim
#         shape.insert(dim, len(filtered_tensors))
#         return inp.unsqueeze(dim)'''
# new = '''
# new_dim, dim = dim % (inp.ndim + 1), dim % inp.ndim
#         shape.insert(new_dim, len(filtered_tensors))
#         return inp.unsqueeze(new_dim)'''
# ///
"""Concatenating a tensor with itself along a negative dim interleaves the copies."""

import torch


def f(x):
    return torch.cat([x, x], dim=-1)


torch.manual_seed(0)
x = torch.randn(4, 6)
torch.testing.assert_close(torch.compile(f)(x), f(x))
