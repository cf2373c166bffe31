# /// fault
# module = "torch._dynamo.guards"
# old = '''
# # tuple, collections.deque etc
# '''
# new = '''
# # tuple, collections.deque etc
#         return
# '''
# ///
"""Code that depends on the length of a list is reused for a longer one."""

import torch


def f(x, items):
    return x * len(items)


step = torch.compile(f, backend="eager")
for items in [1], [1, 1]:
    step(torch.ones(2), items)
