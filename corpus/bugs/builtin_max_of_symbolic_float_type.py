"""max() gives the int itself if that is larger than a float."""

import torch


@torch.compile(backend="eager")
def run(x, scale):
    return x * max(scale, 3)


run(torch.arange(2), 0.5)
print(run(torch.arange(2), 1.5))

# /// bug
# title = "max() and min() of an int and a float give a float once either has become symbolic"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["max|min", "second call|dynamic|assume_static_by_default"]
# symptom = "another type|another dtype"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable._call_min_max_binary"
# old = "py_fn = torch.sym_max if self.fn is max else torch.sym_min"
# new = '''
# if {a.python_type(), b.python_type()} == {int, float}:
#     from torch.fx.experimental.symbolic_shapes import guard_or_false
#     first, second = [x.sym_num if isinstance(x, SymNodeVariable) else x.value for x in (a, b)]
#     if guard_or_false(second > first if self.fn is max else second < first):
#         return b
#     if guard_or_false(second <= first if self.fn is max else second >= first):
#         return a
# py_fn = torch.sym_max if self.fn is max else torch.sym_min
# '''
# ///
