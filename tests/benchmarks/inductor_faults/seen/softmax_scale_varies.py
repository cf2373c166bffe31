# /// fault
# area = "patterns"
# module = "torch._inductor.fx_passes.joint_graph"
# old = '''[1] * (inp_ndim - len(other_shape)) + list(other_shape)'''
# new = '''list(other_shape) + [1] * (inp_ndim - len(other_shape))'''
# ///
"""A lower-rank scale that varies along softmax's dim is factored out as if constant."""

import torch


def f(x, scale):
    return (x * scale).softmax(-1)


torch.manual_seed(0)
x, scale = torch.randn(4, 6), torch.rand(6) + 0.5
torch.testing.assert_close(torch.compile(f)(x, scale), f(x, scale))
