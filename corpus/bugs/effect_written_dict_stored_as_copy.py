"""A dict that is written to and then put into a list arrives there itself."""

import torch


@torch.compile(backend="eager")
def run(x, table, seen):
    table["b"] = 2
    seen.append(table)
    return x + 1


seen = []
run(torch.ones(2), {"a": 1}, seen)
print(seen)

# /// bug
# title = "a dict that is written to and stored in a list arrives as a copy with only its new items"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["dict", "append|extend|insert|setitem|setattr"]
# symptom = "other members|another object"
#
# [[neutraliser]]
# function = "torch._dynamo.codegen:PyCodegen.__call__"
# old = "if allow_cache:"
# new = '''
# if value is self.top_of_stack and isinstance(value.mutation_type, ValueMutationExisting):
#     self.top_of_stack = None  # What lies there is the copy from which a write is replayed.
# if allow_cache:
# '''
# ///
