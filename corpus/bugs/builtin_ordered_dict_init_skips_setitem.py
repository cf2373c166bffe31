"""OrderedDict's constructor stores its items through the subclass's __setitem__."""

from collections import OrderedDict

import torch


class Doubling(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value * 2)


@torch.compile(backend="eager")
def run(t):
    return t + Doubling([("a", 1)])["a"]


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "OrderedDict's constructor skips a subclass's __setitem__"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["OrderedDict", "__setitem__"]
# symptom = "has another value"
# spare = 2
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:getattr(ConstDictVariable, 'dict_update', OrderedDictVariable.call_method)"
# new = '''
# if locals().get("name", "update") in ("__init__", "update") and isinstance(self, OrderedDictVariable):
#     from ..polyfills import mutable_mapping_update
#     for owner in tx.output.side_effects.id_to_variable.values():
#         if vars(owner).get("_base_vt", owner) is self and "value" in vars(owner):
#             if isinstance(type(owner.value).__setitem__, types.FunctionType):
#                 update = VariableTracker.build(tx, mutable_mapping_update)
#                 return update.call_function(tx, [owner, *args], kwargs)
# '''
# ///
