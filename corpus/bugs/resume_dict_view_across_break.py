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
# needs = ["keys|values|items", "dict|OrderedDict|defaultdict", "update|setitem|setdefault|pop|popitem|del|clear", "graph break"]
# symptom = "result has other members|result has another value"
# unless = ["second call"]
# spare = 1
# ///
