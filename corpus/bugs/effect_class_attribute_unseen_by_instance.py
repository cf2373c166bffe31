"""An instance must see what has just been assigned to its class."""

import torch


class Settings:
    gain = 2


class Derived(Settings):
    pass


@torch.compile(backend="eager")
def run(t):
    Derived.gain = 3
    return t + Derived().gain


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "an assignment to a class is not seen through an instance or a subclass"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "high"
# needs = ["class", "setattr", "subclass"]
# symptom = "has another value"
# unless = ["second call"]
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedObjectVariable.generic_getattr"
# new = '''
# from torch._dynamo.source import TypeDictSource
# for base in type(self.value).__mro__:
#     owner = tx.output.side_effects.id_to_variable.get(id(base))
#     if owner and tx.output.side_effects.has_pending_mutation_of_attr(owner, name):
#         assigned = tx.output.side_effects.load_attr(owner, name)
#         if hasattr(assigned.python_type(), "__get__"):
#             unimplemented(
#                 gb_type="Descriptor assigned to a class", context="", hints=[],
#                 explanation="It cannot be bound before it is stored.")
#         for position in range(type(self.value).__mro__.index(base)) if self.cls_source else ():
#             nearer = TypeDictSource(GetItemSource(TypeMROSource(self.cls_source), position))
#             install_guard(nearer.make_guard(functools.partial(GuardBuilder.DICT_NOT_CONTAINS, key=name)))
#         return self.lookup_instance_dict(tx, name) or assigned
#     if name in vars(base):
#         break
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedClassVariable.tp_getattro_impl"
# old = "cls_attr = self.lookup_cls_mro_attr(name)"
# new = '''
# for base in self.value.__mro__:
#     owner = tx.output.side_effects.id_to_variable.get(id(base))
#     if owner and tx.output.side_effects.has_pending_mutation_of_attr(owner, name):
#         from torch._dynamo.source import TypeDictSource
#         for position in range(self.value.__mro__.index(base)) if self.source else ():
#             nearer = TypeDictSource(GetItemSource(TypeMROSource(self.source), position))
#             install_guard(nearer.make_guard(functools.partial(GuardBuilder.DICT_NOT_CONTAINS, key=name)))
#         return tx.output.side_effects.load_attr(owner, name)
#     if name in vars(base):
#         break
# cls_attr = self.lookup_cls_mro_attr(name)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedClassVariable.call_obj_hasattr"
# new = '''
# for base in self.value.__mro__:
#     owner = tx.output.side_effects.id_to_variable.get(id(base))
#     if owner and tx.output.side_effects.has_pending_mutation_of_attr(owner, name):
#         if owner._hasattr_check_side_effects(tx, name).value:
#             return variables.ConstantVariable.create(True)
#     if name in vars(base):
#         break
# '''
# ///
