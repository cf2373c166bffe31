"""The item that is taken from an iterator is the one that is stored."""

import torch


@torch.compile(backend="eager")
def run(x, numbers, seen):
    first = next(numbers)
    seen.append(first)
    return x + 1


seen = []
run(torch.ones(2), iter((1, 2)), seen)
print(seen)

# /// bug
# title = "an item from the iterator of a tuple is read after the iterator has been advanced"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["iter", "next|list|sorted|for"]
# unless = ["sum"]
# symptom = "has another value|other members"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:_codegen_list_iterator_mutation"
# old = "cg.call_function(1, False)\n        cg.pop_top()"
# new = '''
# ctx.suffixes.append([*create_call_function(1, False), create_instruction("POP_TOP")])
# '''
# ///
