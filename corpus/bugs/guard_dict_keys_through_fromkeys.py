"""dict.fromkeys sees the keys that its argument has at this call."""

import torch


@torch.compile(backend="eager")
def run(x, table):
    return x + 1, dict.fromkeys(table)


run(torch.ones(2), {"a": 1})
print(run(torch.ones(2), {"b": 2})[1])

# /// bug
# title = "the keys of a dict are not guarded through fromkeys"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["fromkeys", "second call"]
# symptom = "stale code is reused"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:DictBuiltinVariable.call_method"
# new = '''
# if name == "fromkeys" and args and isinstance(args[0], variables.ConstDictVariable):
#     args[0].tp_iter_impl(tx)  # Guards the keys and their order.
# '''
# ///
