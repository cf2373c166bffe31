"""A mode may count its calls, also when its block holds a graph break and another mode's block."""

import torch


class Counting(torch.overrides.TorchFunctionMode):
    calls = 0

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.calls += 1
        return func(*args, **(kwargs or {}))


@torch.compile(backend="eager")
def run(t):
    with Counting():
        torch._dynamo.graph_break()
        with torch.overrides.BaseTorchFunctionMode():
            t = t + 1
        return t * 2


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a mode that changes its own attribute is looked up on the stack after it has been popped"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["TorchFunctionMode", "graph break"]
# error = "Expected ind < _len_torch_function_stack"
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:_codegen_torch_function_mode_stack_mutation"
# old = '''cg.call_function(1, False)
#     cg.append_output(create_instruction("POP_TOP"))'''
# new = 'ctx.suffixes.append([*create_call_function(1, False), create_instruction("POP_TOP")])'
# ///
