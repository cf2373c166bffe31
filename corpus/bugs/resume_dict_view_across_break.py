"""A view of a dict must see keys that are added after a graph break."""

import torch


@torch.compile(backend="eager")
def run(t):
    table = {"a": 1}
    keys = table.keys()
    torch._dynamo.graph_break()
    table["b"] = 2
    return t + 1, list(keys)


print(run(torch.zeros(1))[1])

# /// bug
# title = "a dict's view is cut off from its dict at a graph break"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["keys|values|items", "dict|OrderedDict|defaultdict", "update|setitem|setdefault|pop|popitem|del|clear", "graph break"]
# symptom = "result has other members|result has another value"
# unless = ["second call"]
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:SideEffects.mutation"
# new = '''
# if isinstance(var, variables.ConstDictVariable) and var.source:
#     import gc
#     from collections.abc import MappingView
#     graph = self.output_graph_weakref()
#     views = [x for x in graph.root_tx.f_locals.values() if issubclass(type(x), MappingView)]
#     if any(x is graph.resolve_source_value(var.source) for x in gc.get_referents(*views)):
#         unimplemented(gb_type="Write to a dict with a view", context="", explanation="", hints=[])
# '''
# ///
