"""An attribute that is set and then deleted is gone, whether or not it was there before."""

import torch


class Bag:
    pass


@torch.compile(backend="eager")
def run(t, bag):
    bag.scratch = 1
    del bag.scratch
    return t + 1


bag = Bag()
run(torch.zeros(1), bag)
bag.scratch = 4
run(torch.zeros(1), bag)
print(vars(bag))

# /// bug
# title = "an attribute that is set and deleted stays if the object had it before"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["del", "setattr", "second call"]
# symptom = "stale code is reused: argument has other members|stale code is reused: reachable state has other members"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:_codegen_attribute_mutation"
# old = "if name in original_dict:"
# new = '''
# if isinstance(var.mutation_type, AttributeMutationExisting):
#     from functools import partial
#     from torch._dynamo.guards import GuardBuilder, install_guard
#     had = GuardBuilder.DICT_CONTAINS if name in original_dict else GuardBuilder.DICT_NOT_CONTAINS
#     install_guard(AttrSource(var.source, "__dict__").make_guard(partial(had, key=name)))
# if name in original_dict:
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.side_effects:_codegen_attribute_mutation"
# new = '''
# if isinstance(ctx.var.mutation_type, AttributeMutationExisting):
#     from functools import partial
#     from torch._dynamo.guards import GuardBuilder, install_guard
#     for slot, left in ctx.side_effects.store_attr_mutations.get(ctx.var, {}).items():
#         declared = getattr(type(getattr(ctx.var, "value", None)), slot, None)
#         if isinstance(left, variables.DeletedVariable) and inspect.ismemberdescriptor(declared):
#             install_guard(ctx.var.source.make_guard(partial(GuardBuilder.HASATTR, attr=slot)))
# '''
# ///
