# /// fault
# module = "torch._dynamo.polyfills.builtins"
# old = '''
# yield start, x
#         start += 1'''
# new = '''
# yield start, x
#         start += 2'''
# ///
"""enumerate counts in twos."""

import torch


def f(x):
    return [index * each for index, each in enumerate(iter([x, x]))]


step = torch.compile(f, backend="eager")
step(torch.ones(2))
