"""Each call must see the order that a global OrderedDict has then."""

from collections import OrderedDict

import torch

table = OrderedDict(a=1, b=2)


@torch.compile(backend="eager")
def run(t):
    return t + 1, list(table)


print(run(torch.zeros(1))[1])
table["a"] = table.pop("a")
print(run(torch.zeros(1))[1])

# /// bug
# title = "the key order of a global OrderedDict is not guarded when it is iterated"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["OrderedDict", "OrderedDict outside", "second call"]
# symptom = "stale code is reused: result has another value"
# unless = ["copy", "join"]
#
# [[neutraliser]]
# function = "torch._dynamo.variables.lists:getattr(BaseListVariable, 'list_extend', None) or CommonListMethodsVariable.call_method"
# new = '''
# from torch._dynamo.variables.dicts import ConstDictVariable as Dict, OrderedDictVariable as Ordered
# extends = locals().get("name", "extend") == "extend"
# if extends and len(args) == 1 and type(args[0].realize()) in (Dict, Ordered):
#     args[0].tp_iter_impl(tx)  # Guards the keys and their order.
# '''
# ///
