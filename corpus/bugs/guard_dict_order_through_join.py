"""str.join must see each call's key order."""

import torch


@torch.compile(backend="eager")
def run(t, table):
    return t + 1, ",".join(table)


print(run(torch.zeros(1), {"a": 1, "b": 2})[1])
print(run(torch.zeros(1), {"b": 2, "a": 1})[1])

# /// bug
# title = "the key order of a dict is not guarded through str.join"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["dict", "join"]
# symptom = "stale code is reused"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:ConstDictVariable.unpack_var_sequence"
# new = '''
# if istype(self, (ConstDictVariable, OrderedDictVariable)) and self.source:
#     if not is_constant_source(self.source):
#         tx.output.guard_on_key_order.add(self.source)
# '''
# ///
