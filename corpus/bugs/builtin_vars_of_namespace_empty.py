"""vars() of a new object or SimpleNamespace has its attributes."""

import types

import torch


class Box:
    def __init__(self):
        self.size = 2


@torch.compile(backend="eager")
def run(x):
    return x + 1, vars(Box()), vars(types.SimpleNamespace(size=2))


print(run(torch.ones(2))[1:])

# /// bug
# title = "vars() of a new object or SimpleNamespace comes back empty"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["class|SimpleNamespace", "vars|__dict__"]
# symptom = "has other members"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:DunderDictVariable.__init__"
# old = "self.items = SideEffectsProxyDict(vt, tx)"
# new = '''
# self.items = SideEffectsProxyDict(vt, tx)
# if vt.source is None:
#     self.owner = vt  # The attributes of a new object are dropped once nothing refers to it.
# '''
# ///
