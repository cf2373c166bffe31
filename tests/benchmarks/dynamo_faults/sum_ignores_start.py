# /// fault
# module = "torch._dynamo.polyfills.builtins"
# old = '''operator.add, iterable, start)'''
# new = '''operator.add, iterable, 0)'''
# ///
"""sum ignores its start."""

import torch


def f(x):
    return sum(iter([x, x]), x)


step = torch.compile(f, backend="eager")
step(torch.ones(2))
