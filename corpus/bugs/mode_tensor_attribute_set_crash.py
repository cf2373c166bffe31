"""A tensor's gradient can be assigned under a function mode."""

import torch


class Forward(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


@torch.compile(backend="eager")
def run(weight):
    weight.grad = torch.ones(2)
    return weight


with Forward():
    print(run(torch.zeros(2)).grad.tolist())

# /// bug
# title = "assigning a tensor's gradient fails under a function mode"
# versions = ["2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["TorchFunctionMode", "setattr"]
# error = "has no attribute 'tp_descr_set_impl'"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:MethodWrapperVariable.call_function"
# new = '''
# if self.descriptor.__name__ == "__set__" and args and args[0].is_tensor():
#     if not hasattr(self.obj, "tp_descr_set_impl"):
#         unimplemented(
#             gb_type="Setter of a tensor attribute", context="", hints=[],
#             explanation="Dynamo has no model of this descriptor's __set__.")
# '''
# ///
