"""Comparing the ids of two new objects does not compile the function again for the same call."""

import torch


class Node:
    pass


@torch.compile(backend="eager")
def run(x):
    first, second = Node(), Node()
    torch._dynamo.graph_break()
    return x + 1 if id(first) == id(second) else x - 1, first, second


x = torch.ones(2)
results = [run(x), run(x)]
print([result[0].tolist() for result in results])

# /// bug
# title = "id() of an object that was made before a graph break recompiles on every call"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "low"
# needs = ["id", "graph break"]
# symptom = "an identical call recompiles"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable.call_id"
# old = "if guard_type is not None:"
# new = '''
# if (
#     guard_type is GuardBuilder.ID_MATCH
#     and "resume_in" in tx.output.root_tx.f_code.co_name
#     and torch._dynamo.source.is_from_local_source(arg.source)
#     and not isinstance(arg, (ConstantVariable, variables.UnspecializedNNModuleVariable))
# ):
#     unimplemented(
#         gb_type="id() of a local after a graph break", context="", hints=[], skip_frame=True,
#         explanation="The next call may bring another object.")
# if guard_type is not None:
# '''
# ///
