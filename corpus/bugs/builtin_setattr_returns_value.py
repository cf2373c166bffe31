"""setattr returns None."""

import torch


class Settings:
    pass


@torch.compile(backend="eager")
def run(x):
    return x + 1, setattr(Settings, "size", 3)  # noqa: B010


print(run(torch.ones(1))[1])

# /// bug
# title = "setattr returns the value that it has assigned"
# versions = ["2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["setattr"]
# symptom = "result has another type"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:SetAttrBuiltinVariable.call_function"
# old = "return result"
# new = "return ConstantVariable.create(None) if result is val else result"
# ///
