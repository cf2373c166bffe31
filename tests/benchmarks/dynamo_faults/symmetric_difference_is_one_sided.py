# /// fault
# module = "torch._dynamo.variables.sets"
# old = '''
# out_items.update({k: v for k, v in other.items() if k not in self.items})
#         return self._new_set'''
# new = '''return self._new_set'''
# ///
"""A symmetric difference lacks the members of its second set."""

import torch


def f(x):
    return x * len({int, str}.symmetric_difference({str, x}))


step = torch.compile(f, backend="eager")
step(torch.ones(2))
