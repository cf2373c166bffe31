# /// fault
# area = "gradients"
# module = "torch._decomp.decompositions"
# old = '''(indices != padding_idx)'''
# new = '''(indices != (padding_idx or -1))'''
# ///
"""An embedding's padding row gets a gradient when padding_idx is zero."""

import torch


def f(x, ids):
    return torch.nn.functional.embedding(ids, x, padding_idx=0)


torch.manual_seed(0)
x, ids = torch.randn(5, 8, requires_grad=True), torch.tensor([1, 0, 3, 0])
actual, expected = (torch.autograd.grad(g(x, ids).sum(), x) for g in (torch.compile(f), f))
torch.testing.assert_close(actual, expected)
