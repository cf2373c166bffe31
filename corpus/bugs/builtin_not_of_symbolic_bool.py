"""not works on an object whose __bool__ compares a symbolic int."""

import torch


class Budget:
    def __init__(self, left):
        self.left = left

    def __bool__(self):
        return self.left > 0


@torch.compile(backend="eager", dynamic=True)
def run(t, left):
    return t + 1, not Budget(left)


print(run(torch.ones(2), 3)[1])

# /// bug
# title = "not fails on an object whose __bool__ gives a symbolic result"
# versions = ["2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["__bool__"]
# error = "'SymNodeVariable' object has no attribute 'value'"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable.call_not_"
# old = "not bool_result.value"
# new = "not (bool_result.evaluate_expr() if isinstance(bool_result, SymNodeVariable) else bool_result.value)"
# ///
