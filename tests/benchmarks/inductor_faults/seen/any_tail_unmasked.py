# /// fault
# area = "tails"
# module = "torch._inductor.codegen.cpp"
# old = '''any_masked_reduce({var}, {next_value}, {cexpr_index(self.tail_size)})'''
# new = '''{var} | {next_value}'''
# ///
"""any and all take in the unused lanes of a row's last, partial vector."""

import torch


def f(x):
    return (x > 0).all(1)


torch.manual_seed(0)
x = torch.rand(4, 37) + 1
torch.testing.assert_close(torch.compile(f)(x), f(x))
