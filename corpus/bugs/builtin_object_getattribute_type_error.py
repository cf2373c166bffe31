"""A __getattribute__ may hand on to that of object."""

import torch


class Gauge:
    level = 2

    def __getattribute__(self, name):
        return object.__getattribute__(self, name)


@torch.compile(backend="eager")
def run(x, gauge):
    try:
        return x * gauge.level
    except TypeError:
        return -x


print(run(torch.ones(2), Gauge()).tolist())

# /// bug
# title = "object.__getattribute__ raises a TypeError that the function's own handler catches"
# versions = ["2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["__getattribute__", "object", "except"]
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable.call_method"
# new = '''
# if self.fn is object and name == "__getattribute__" and len(args) == 2 and not kwargs:
#     if isinstance(args[0], variables.UserDefinedObjectVariable):
#         if hasattr(args[0].python_type(), "__getattr__"):
#             unimplemented(gb_type="Lookup without __getattr__", context="", explanation="", hints=[])
#         return args[0].generic_getattr(tx, args[1].as_python_constant())
# '''
# ///
