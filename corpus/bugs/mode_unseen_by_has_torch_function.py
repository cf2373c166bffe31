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
# severity = "medium"
# needs = ["has_torch_function|has_torch_function_unary|has_torch_function_variadic", "device|TorchFunctionMode|set_default_device"]
# symptom = "has another value"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable._get_handlers()[torch.overrides.has_torch_function]"
# old = "return VariableTracker.build(tx, any("
# new = '''
# # Dynamo dispatches torch's own functions to the mode before it inlines them.
# is_torchs = tx.f_globals.get("__name__", "").startswith("torch.")
# if elems and tf_state.mode_stack and tf_state.torch_function_mode_enabled and not is_torchs:
#     return VariableTracker.build(tx, True)
# return VariableTracker.build(tx, any(
# '''
# ///
