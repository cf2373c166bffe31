"""list() takes an iterable that has no length."""

import torch


class Numbers:
    def __iter__(self):
        return iter([1, 2])


@torch.compile(backend="eager")
def run(x, numbers):
    return x + 1, list(numbers)


print(run(torch.ones(2), Numbers())[1])

# /// bug
# title = "list() of an iterable from outside fails to compile if it has no __len__"
# versions = ["2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["list", "iter|__iter__|__getitem__"]
# error = "has no len()"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:ListBuiltinVariable.call_function"
# old = "elif not isinstance(obj, variables.UnspecializedNNModuleVariable):"
# new = '''
# elif isinstance(obj, variables.UserDefinedObjectVariable) and not hasattr(obj.value, "__len__"):
#     pass
# elif not isinstance(obj, variables.UnspecializedNNModuleVariable):
# '''
# ///
