"""An iterator that sum() has drained is empty."""

import torch


@torch.compile(backend="eager")
def run(t):
    numbers = iter([2, 3])
    return t + sum(numbers), list(numbers)


print(run(torch.zeros(1))[1])

# /// bug
# title = "sum() and any() do not advance an iterator"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["iter", "sum|any|all"]
# symptom = "has another value|other members"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:PolyfilledFunctionVariable.call_function"
# old = "if self.can_constant_fold_through()"
# new = '''
# drains = any(isinstance(x, variables.IteratorVariable) for x in args)
# if not drains and self.can_constant_fold_through()
# '''
# ///
