# /// fault
# area = "tails"
# module = "torch._inductor.codegen.cpp"
# old = '''min_masked_reduce({var}, {next_value}, {cexpr_index(self.tail_size)})'''
# new = '''min_masked_reduce({var}, {next_value}, {self.tiling_factor})'''
# ///
"""A min reduction takes in the unused lanes of a row's last, partial vector."""

import torch


def f(x):
    return x.amin(1)


torch.manual_seed(0)
x = torch.rand(4, 37) + 1
torch.testing.assert_close(torch.compile(f)(x), f(x))
