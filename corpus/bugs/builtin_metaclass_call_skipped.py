"""Making an instance goes through the metaclass's __call__."""

import torch


class Doubling(type):
    def __call__(cls, size):
        return super().__call__(2 * size)


class Box(metaclass=Doubling):
    def __init__(self, size):
        self.size = size


@torch.compile(backend="eager")
def run(t):
    return t + Box(3).size


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "a metaclass's __call__ is skipped"
# link = "https://github.com/pytorch/pytorch/pull/184820"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["metaclass", "__call__"]
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedClassVariable.call_function"
# new = '''
# call = inspect.getattr_static(type(self.value), "__call__")
# if inspect.isfunction(call) and call.__module__.split(".")[0] not in ("enum", "torch"):
#     origin = self.source and AttrSource(TypeSource(self.source), "__call__")
#     return VariableTracker.build(tx, call, origin).call_function(tx, [self, *args], kwargs)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:SuperVariable.call_method"
# old = "if inner_fn is object.__init__:"
# new = '''
# if name == "__call__" and getattr(inner_fn, "__objclass__", None) is type:
#     args = [self.objvar, *args]
#     from ..polyfills import instantiate_user_defined_class_object as make
#     return tx.inline_user_function_return(VariableTracker.build(tx, make), args, kwargs)
# if inner_fn is object.__init__:
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable.call_method"
# new = '''
# if self.fn is type and name == "__call__" and args:
#     from ..polyfills import instantiate_user_defined_class_object as make
#     return tx.inline_user_function_return(VariableTracker.build(tx, make), args, kwargs)
# '''
# ///
