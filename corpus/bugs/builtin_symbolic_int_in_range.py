"""An argument that changes can be looked for in a range."""

import torch


@torch.compile(backend="eager")
def run(x, count):
    return x + (count in range(3))


for count in (2, 5):
    print(run(torch.zeros(1), count).tolist())

# /// bug
# title = "`n in range(3)` fails once n has become symbolic"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["range", "in"]
# error = "SymNodeVariable() is not a constant"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.lists:RangeVariable.range_count"
# new = '''
# from torch._dynamo.utils import specialize_symnode
# x = specialize_symnode(x)
# '''
# ///
