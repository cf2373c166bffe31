"""A write to a global dict must keep the key order that it has at this call."""

import torch

table = {"a": 1, "b": 2}


@torch.compile(backend="eager")
def run(t):
    table["b"] = 3
    return t + 1


run(torch.zeros(1))
table["a"] = table.pop("a")
run(torch.zeros(1))
print(table)

# /// bug
# title = "a dict that is written to gets the key order that it had when it was traced"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["dict|defaultdict|OrderedDict|Counter", "setitem|update|setdefault", "second call"]
# symptom = "stale code is reused: argument has its members in another order|stale code is reused: reachable state has its members in another order"
# unless = ["move_to_end"]
# spare = 2
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:_codegen_const_dict_or_set_mutation"
# new = '''
# if isinstance(ctx.var, variables.ConstDictVariable) and ctx.var.should_reconstruct_all:
#     ctx.codegen.tx.output.guard_on_key_order.add(ctx.var.source)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:_codegen_user_defined_dict_mutation"
# new = '''
# if isinstance(ctx.var.mutation_type, AttributeMutationExisting):
#     ctx.codegen.tx.output.guard_on_key_order.add(ctx.var.source)
# '''
# ///
