"""A float that is computed from an argument can be returned under a default device."""

import torch


@torch.compile(backend="eager")
def run(t, scale):
    return t * scale, scale + 1


with torch.device("cpu"):
    for scale in (0.5, 1.5):
        print(run(torch.ones(2), scale)[1])

# /// bug
# title = "a symbolic float cannot leave the graph under a function mode or a default device"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["device|TorchFunctionMode|set_default_device"]
# error = "'NoneType' object has no attribute 'item'"
#
# [[neutraliser]]
# function = "torch._dynamo.codegen:PyCodegen.__call__"
# old = "and value.python_type() is float"
# new = "and value.python_type() is float and not self.tx.symbolic_torch_function_state.mode_stack"
# ///
