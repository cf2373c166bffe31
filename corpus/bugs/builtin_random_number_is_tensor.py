"""A number from the random module is no tensor."""

import random

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, torch.is_tensor(random.random())


print(run(torch.ones(2))[1])

# /// bug
# title = "torch.is_tensor is true of a number from the random module"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "high"
# needs = ["is_tensor", "random|Random|uniform|randint|randrange"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable._get_handlers()[torch.is_tensor]"
# new = '''
# if isinstance(arg, torch._dynamo.variables.UnspecializedPythonVariable):
#     return ConstantVariable.create(False)
# '''
# ///
