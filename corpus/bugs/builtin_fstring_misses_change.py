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
# severity = "medium"
# needs = ["f-string|format", "dynamic|second call", "append|extend|insert|pop|remove|clear|reverse|sort|setitem|del|assignment operator"]
# symptom = "has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:StringFormatVariable.create"
# old = "return cls("
# new = '''
# copies = {}
# def snapshot(v):
#     v, new = v.realize(), {"mutation_type": variables.base.ValueMutationNew()}
#     if id(v) in copies:
#         return copies[id(v)]
#     if type(v) in (variables.ConstDictVariable, variables.dicts.OrderedDictVariable):
#         v.install_dict_keys_match_guard()
#         copies[id(v)] = type(v)({}, **new)
#         copies[id(v)].items.update({k: snapshot(x) for k, x in v.items.items()})
#     elif type(v) in (variables.ListVariable, variables.lists.DequeVariable):
#         copies[id(v)] = type(v)([], *([v.maxlen] if hasattr(v, "maxlen") else []), **new)
#         copies[id(v)].items.extend([snapshot(x) for x in v.items])
#     elif type(v) is variables.TupleVariable:
#         return type(v)([snapshot(x) for x in v.items])
#     return copies.get(id(v), v)
# sym_args = [snapshot(x) for x in sym_args]
# sym_kwargs = {k: snapshot(x) for k, x in sym_kwargs.items()}
# return cls(
# '''
# ///
