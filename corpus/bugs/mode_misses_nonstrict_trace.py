"""A function mode sees the operators inside a function that is marked with nonstrict_trace."""

import torch


class AddsOne(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {})) + 1


@torch._dynamo.nonstrict_trace
def double(t):
    return t * 2


@torch.compile(backend="eager")
def run(t):
    with AddsOne():
        return double(t)


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a function mode that compiled code enters does not see inside a nonstrict_trace function"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["TorchFunctionMode", "nonstrict_trace"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable._call_nonstrict_traceable_function"
# new = '''
# if len(tx.symbolic_torch_function_state.mode_stack) > len(tx.output.torch_function_mode_stack):
#     return VariableTracker.build(tx, self.value.__wrapped__).call_function(tx, args, kwargs)
# '''
# ///
