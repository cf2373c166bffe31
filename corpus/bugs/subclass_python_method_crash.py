"""A subclass tensor can be split."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t):
    return len(t.split(1))


print(run(torch.ones(2).as_subclass(Tagged)))

# /// bug
# title = "split and register_hook fail on a subclass tensor"
# versions = ["2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["as_subclass"]
# error = "'TorchInGraphFunctionVariable' has no attribute 'tp_descr_get_impl'"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch_function:TensorWithTFOverrideVariable.tp_getattro_impl"
# old = "args = [self]"
# new = '''
# method = getattr(torch.Tensor, name)
# if inspect.isfunction(method) and can_dispatch_torch_function(tx, [self], {}):
#     if not hasattr(VariableTracker.build(tx, method), "tp_descr_get_impl"):
#         return torch._dynamo.variables.GetAttrVariable(self, name)
# args = [self]
# '''
# ///
