"""Iterating over a deque does not call a subclass's __getitem__."""

from collections import deque

import torch


class Masked(deque):
    def __getitem__(self, index):
        return 0


@torch.compile(backend="eager")
def run(t, queue):
    return t + 1, list(queue)


print(run(torch.zeros(1), Masked([3]))[1])

# /// bug
# title = "a deque subclass from outside is iterated through its own __getitem__"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["deque", "deque outside", "__getitem__"]
# symptom = "has another value"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:VariableBuilder._wrap"
# old = '''
# collections.deque.__getitem__(value, i),
#                     source=GetItemSource('''
# new = '''
# collections.deque.__getitem__(value, i),
# source=(
#     GetItemSource if type(value).__getitem__ is collections.deque.__getitem__
#     else NonSerializableSetGetItemSource
# )(
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.utils:set_getitem"
# new = '''
# if isinstance(s, collections.deque):
#     return collections.deque.__getitem__(s, n)
# '''
# ///
