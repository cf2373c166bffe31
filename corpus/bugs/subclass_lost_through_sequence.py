"""Operators that take or give several tensors keep the subclass."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t):
    return torch.cat(t.chunk(2))


print(type(run(torch.ones(2).as_subclass(Tagged))).__name__)

# /// bug
# title = "an operator on a sequence of subclass tensors gives a plain tensor"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["as_subclass", "cat|stack|chunk|split|unbind"]
# symptom = "has another type"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch_function:_flatten_vts"
# old = "isinstance(vt, ListVariable)"
# new = "isinstance(vt, (ListVariable, TupleVariable))"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable.torch_function_override_enabled"
# new = '''
# if getattr(self.get_function(), "__name__", "").startswith("_foreach_"):
#     if not tx.symbolic_torch_function_state.in_torch_function_mode():
#         return can_dispatch_torch_function(tx, args, kwargs)
# '''
# ///
