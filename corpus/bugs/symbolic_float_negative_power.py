"""A negative float can be squared, also after its value has changed."""

import torch


@torch.compile(backend="eager")
def run(t, offset):
    return t + offset**2


for offset in (2.0, -3.0):
    print(run(torch.ones(2), offset).tolist())

# /// bug
# title = "a power of a negative float fails once the float has become symbolic"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["pow"]
# error = "Expected cond to be True, but got False"
#
# [[neutraliser]]
# function = "torch:SymFloat.__pow__"
# new = '''
# is_whole = isinstance(other, (builtins.int, builtins.float)) and other % 1 == 0
# if is_whole and self.node.has_hint() and self < 0:
#     return (-self) ** other * (-1.0 if other % 2 else 1.0)
# '''
# ///
