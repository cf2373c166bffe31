"""A __getattr__ may hand on to object.__getattribute__, which does not call it again."""

import torch


class Gauge:
    def __getattr__(self, name):
        return object.__getattribute__(self, name)


@torch.compile(backend="eager")
def run(x, gauge):
    return x + hasattr(gauge, "missing")


print(run(torch.ones(2), Gauge()).tolist())

# /// bug
# title = "hasattr recurses without end if __getattr__ calls object.__getattribute__"
# link = "https://github.com/pytorch/pytorch/pull/187532"
# versions = ["2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["__getattr__", "__getattribute__"]
# error = "RecursionError"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.object_protocol:object_generic_getattr"
# old = "getattr_result = obj.call_getattr_fallback(tx, name)"
# new = '''
# if isinstance(obj, variables.UserDefinedObjectVariable) and obj._check_for_getattr():
#     message = f"'{obj.python_type_name()}' object has no attribute '{name}'"
#     raise_observed_exception(AttributeError, tx, args=[message])
# getattr_result = obj.call_getattr_fallback(tx, name)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedObjectVariable.generic_getattr"
# old = "result = self.call_getattr_fallback(tx, name)"
# new = '''
# # Only ordinary attribute access goes on to __getattr__, and no explicit __getattribute__.
# ordinary = sys._getframe(1).f_code.co_name == "tp_getattro_impl"
# result = self.call_getattr_fallback(tx, name) if ordinary else None
# '''
# ///
