# /// fault
# module = "torch._dynamo.variables.ctx_manager"
# old = '''
# self._call_func(tx, self.initial_values)
#         return variables.ConstantVariable.create(None)
#
#     def call_function('''
# new = '''
# return variables.ConstantVariable.create(None)
#
#     def call_function('''
# ///
"""The grad mode stays off after a `no_grad` block."""

import torch


def f(x):
    with torch.no_grad():
        y = x + 1
    return x * y


step = torch.compile(f, backend="eager")
step(torch.ones(2, requires_grad=True))
