# /// fault
# module = "torch._dynamo.symbolic_convert"
# old = '''
# elif flag == 2:
#             return VariableTracker.build(self, repr)'''
# new = '''
# elif flag == 2:
#             return VariableTracker.build(self, str)'''
# ///
"""`!r` in an f-string acts as `!s`."""

import torch


def f(x, names):
    names.append("b")
    return x + 1, f"{names[0]!r}"


step = torch.compile(f, backend="eager")
step(torch.ones(2), ["a"])
