"""A function mode sees the operators inside a checkpoint."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils.checkpoint import checkpoint


class AddsOne(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        out = func(*args, **(kwargs or {}))
        return out + 1 if func is torch.add else out


@torch.compile(backend="eager")
def run(x):
    with AddsOne():
        return checkpoint(lambda t: torch.add(t, 2), x, use_reentrant=False)


print(run(torch.ones(2)))

# /// bug
# title = "a function mode does not see the operators inside a checkpoint, cond or while_loop"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["TorchFunctionMode", "__torch_function__", "checkpoint"]
# unless = ["outer context", "graph break", "eager fallback"]
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.higher_order_ops:TorchHigherOrderOperatorVariable.call_function"
# new = '''
# has_body = type(self).__name__.startswith(("Checkpoint", "Cond", "InvokeSubgraph", "WhileLoop"))
# if has_body and tx.symbolic_torch_function_state.mode_stack:
#     return self._call_function(tx, args, kwargs)
# '''
# ///
