"""The keys of a dict, passed as an argument, can be compared with a set."""

import torch


@torch.compile(backend="eager")
def run(t, keys):
    return t + 1, keys == {"a", "b"}


print(run(torch.zeros(1), {"a": 1, "b": 2}.keys())[1])

# /// bug
# title = "comparing a dict's keys from outside with a set fails to compile"
# versions = ["2.14"]
# stage = "capture"
# severity = "loud"
# error = "not supported between instances of 'dict' and 'set'"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.sets:SetVariable.tp_richcompare_impl"
# old = 'if op == "__eq__":'
# new = '''
# self_items, other_items = set(self_items), set(other_items)
# if op == "__eq__":
# '''
# ///
