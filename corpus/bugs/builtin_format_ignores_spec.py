"""format() must apply its spec."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, format(2, "b")


print(run(torch.zeros(1))[1])

# /// bug
# title = "format() ignores its spec"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["format"]
# symptom = "has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable.call_format"
# new = '''
# if self.fn is format and isinstance(_format_string, SymNodeVariable):
#     number = ConstantVariable.create(_format_string.evaluate_expr())
#     return self.call_function(tx, [number, *args], kwargs)
# if self.fn is format and _format_string.is_python_constant():
#     return None  # Constant folding comes next.
# '''
# ///
