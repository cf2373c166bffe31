"""A handler catches the missing attribute of a float, also if shapes are dynamic."""

import math

import torch


@torch.compile(backend="eager", dynamic=True)
def run():
    try:
        return getattr(math.pi, "absent")
    except AttributeError:
        return [2]


print(run())

# /// bug
# title = "getattr of a symbolic float's missing attribute skips the function's own handler"
# versions = ["2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["except"]
# error = "'float' object has no attribute"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.object_protocol:generic_getattr"
# new = '''
# if default is _NO_DEFAULT and isinstance(obj, variables.SymNodeVariable):
#     if not hasattr(obj.python_type(), name):
#         message = f"'{obj.python_type_name()}' object has no attribute '{name}'"
#         raise_observed_exception(AttributeError, tx, args=[message])
# '''
# ///
