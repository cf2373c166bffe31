"""A mode's block may hold a graph break, also when breaks are nested."""

import torch
from torch.overrides import TorchFunctionMode


class Forward(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args)


@torch.compile(backend="eager")
def run(x):
    with Forward():
        return x[x > 0]


with torch._dynamo.config.patch(nested_graph_breaks=True):
    print(run(torch.ones(2)).tolist())

# /// bug
# title = "a mode is made again with wrong arguments after a nested graph break"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["nested_graph_breaks", "__torch_function__"]
# error = "__init__() takes"
# other_errors = ["trying to pop from empty mode stack"]
#
# [[neutraliser]]
# function = "torch._dynamo.symbolic_convert:InliningInstructionTranslator.should_compile_partial_graph"
# new = '''
# if self.symbolic_torch_function_state.cur_mode is not None:
#     return False
# '''
# ///
