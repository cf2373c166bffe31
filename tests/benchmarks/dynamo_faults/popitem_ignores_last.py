# /// fault
# module = "torch._dynamo.variables.dicts"
# old = '''self.items.popitem(last=last)'''
# new = '''self.items.popitem()'''
# ///
"""OrderedDict.popitem always takes the last item."""

import collections

import torch


def f(x, table):
    table.move_to_end("a")
    return x * table.popitem(last=False)[1]


step = torch.compile(f, backend="eager")
step(torch.ones(2), collections.OrderedDict(a=1, b=2, c=3))
