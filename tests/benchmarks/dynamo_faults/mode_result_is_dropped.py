# /// fault
# module = "torch._dynamo.variables.torch_function"
# old = '''
# if not res.is_constant_match(NotImplemented):
#             return res'''
# new = '''
# if not res.is_constant_match(NotImplemented):
#             return args[0]'''
# ///
"""An operator under a function mode gives its first operand."""

import torch


class Forwarding(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


def f(x):
    with Forwarding():
        return torch.neg(x)


step = torch.compile(f, backend="eager")
step(torch.ones(2))
