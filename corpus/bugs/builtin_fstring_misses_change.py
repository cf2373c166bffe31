"""An f-string shows a list as it is at that point."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t, numbers):
    numbers[0] = 7
    return t + 1, f"{numbers}"


print(run(torch.zeros(1), [4, 2])[1])

# /// bug
# title = "an f-string of a list with symbolic numbers shows the list before its change"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["f-string|format", "dynamic|second call", "append|extend|insert|pop|remove|clear|reverse|sort|setitem|del|assignment operator"]
# symptom = "has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:StringFormatVariable.create"
# old = "return cls("
# new = '''
# def snapshot(v, *outer):
#     v, new = v.realize(), {"mutation_type": variables.base.ValueMutationNew()}
#     if any(v is x for x in outer):
#         return v
#     if type(v) in (variables.ConstDictVariable, variables.dicts.OrderedDictVariable):
#         v.install_dict_keys_match_guard()
#         return type(v)({k.vt: snapshot(x, v, *outer) for k, x in v.items.items()}, **new)
#     if type(v) is variables.lists.DequeVariable:
#         new["maxlen"] = v.maxlen
#     elif type(v) not in (variables.ListVariable, variables.TupleVariable):
#         return v
#     return type(v)([snapshot(x, v, *outer) for x in v.items], **new)
# sym_args = [snapshot(x) for x in sym_args]
# sym_kwargs = {k: snapshot(x) for k, x in sym_kwargs.items()}
# return cls(
# '''
# ///
