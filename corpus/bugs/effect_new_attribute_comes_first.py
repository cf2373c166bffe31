"""A copy of an object has its attributes in the order in which they were set."""

import copy

import torch


class Box:
    def __init__(self):
        self.size = 2


@torch.compile(backend="eager")
def run(t, box):
    box.label = "new"
    return t + 1, copy.copy(box)


print(vars(run(torch.zeros(1), Box())[1]))

# /// bug
# title = "an attribute that has just been assigned comes first in an object's __dict__"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["setattr", "copy|deepcopy|vars|__dict__"]
# symptom = "result has its members in another order|result has another value"
# unless = ["del", "second call", "deque"]
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:SideEffectsProxyDict.__iter__"
# new = '''
# pending = self.side_effects_table()
# for key in {**self.item_dict, **pending}:
#     if not isinstance(pending.get(key), variables.DeletedVariable):
#         yield HashableTracker(ConstantVariable.create(key))
# return
# '''
# ///
