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
# unless = ["graph break"]
# spare = 0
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
# ///
