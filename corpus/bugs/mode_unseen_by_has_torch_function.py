"""has_torch_function is true while a function mode is active."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, torch.overrides.has_torch_function((t,))


with torch.device("cpu"):
    print(run(torch.zeros(1))[1])

# /// bug
# title = "has_torch_function ignores a function mode"
# link = "https://github.com/pytorch/pytorch/pull/196053"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# needs = ["has_torch_function|has_torch_function_unary|has_torch_function_variadic", "device|TorchFunctionMode|set_default_device"]
# symptom = "has another value"
# spare = 1
# ///
