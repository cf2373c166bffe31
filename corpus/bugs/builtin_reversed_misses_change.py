"""reversed() reads its list as it is when an item is asked for."""

import torch


@torch.compile(backend="eager")
def run(t):
    items = [1, 2]
    cursor = reversed(items)
    items[-1] = 7
    return t + next(cursor)


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "reversed() ignores a later change to its list"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["reversed"]
# symptom = "has another value|other members"
# spare = 2
#
# [[neutraliser]]
# function = "torch._dynamo.variables.lists:BaseListVariable.call_method"
# new = '''
# if name == "__reversed__" and isinstance(self, ListVariable) and not (args or kwargs):
#     size = len(self.items)
#     class Backwards(list):
#         def __len__(view):
#             return size if size - cursor.index <= len(self.items) else 0
#         def __iter__(view):
#             return reversed(self.items[:size])
#         def __getitem__(view, i):
#             if isinstance(i, slice):
#                 return [view[k] for k in range(len(view))[i]]
#             return self.items[size - 1 - i]
#     cursor = ListIteratorVariable(Backwards(), mutation_type=ValueMutationNew())
#     cursor.keeps_alive = self
#     return cursor
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.lists:ListIteratorVariable.reconstruct"
# new = '''
# owner = getattr(self, "keeps_alive", None)
# if owner and not self.is_exhausted and self.index < len(self.items):
#     if not (owner.source and codegen.tx.output.side_effects.is_modified(owner)):
#         codegen(owner)
#         codegen.load_method("__reversed__")
#         codegen.call_method(0)
#         codegen.dup_top()
#         codegen.load_method("__setstate__")
#         codegen.append_output(codegen.create_load_const(len(self.items) - 1 - self.index))
#         codegen.call_method(1)
#         codegen.pop_top()
#         return
# '''
# ///
