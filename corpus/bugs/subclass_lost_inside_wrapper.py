"""A wrapper tensor holds the subclass tensor that it is given."""

import torch


class Tagged(torch.Tensor):
    pass


class Boxed(torch.Tensor):
    def __new__(cls, inner):
        return torch.Tensor._make_wrapper_subclass(cls, inner.shape)

    def __init__(self, inner):
        self.inner = inner

    def __tensor_flatten__(self):
        return ["inner"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Boxed(parts["inner"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return Boxed(func(args[0].inner, *args[1:], **(kwargs or {})))


@torch.compile(backend="eager")
def run(t):
    return Boxed(t + 1)


print(type(run(torch.ones(2).as_subclass(Tagged)).inner).__name__)

# /// bug
# title = "a subclass tensor becomes a plain one when it is put into a wrapper subclass"
# versions = ["2.7", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["as_subclass", "__tensor_flatten__", "__tensor_unflatten__", "__torch_dispatch__", "__new__", "_make_wrapper_subclass"]
# any_operator = true
# symptom = "has another type"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedClassVariable.call_function"
# new = '''
# if is_traceable_wrapper_subclass_type(self.value):
#     subclass = variables.torch_function.TensorWithTFOverrideVariable
#     if any(isinstance(x, subclass) for x in (*args, *kwargs.values())):
#         unimplemented(
#             gb_type="Subclass tensor inside a wrapper", context="", hints=[],
#             explanation="In the graph it is a plain tensor.")
# '''
# ///
