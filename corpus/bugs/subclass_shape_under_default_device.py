"""A subclass tensor's shape can be read under a default device."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    return x.shape[0]


with torch.device("cpu"):
    print(run(torch.ones(2).as_subclass(Tagged)))

# /// bug
# title = "reading a subclass tensor's shape under a default device recurses without end"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["as_subclass", "outer context"]
# error = "RecursionError"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch_function:TensorWithTFOverrideVariable.tp_getattro_impl"
# old = "if can_dispatch_torch_function("
# new = "if tx.symbolic_torch_function_state.torch_function_subclass_enabled and can_dispatch_torch_function("
# ///
