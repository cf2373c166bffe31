"""A class's __dict__ must hold what has just been assigned to the class."""

import torch


class Settings:
    gain = 2


@torch.compile(backend="eager")
def run(t):
    Settings.gain = 4
    return t + Settings.__dict__["gain"]


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "an assignment to a class is not seen in its __dict__"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["class", "setattr", "__dict__|vars", "getitem|get|in"]
# symptom = "result has another value"
# unless = ["second call"]
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedClassVariable.resolve_meta_data_descriptor"
# new = '''
# owner = tx.output.side_effects.id_to_variable.get(id(self.value))
# if name == "__dict__" and owner in tx.output.side_effects.store_attr_mutations:
#     proxy = VariableTracker.build(tx, self.value.__dict__, source).realize()
#     if proxy.dv_dict.source:  # Its guards would expect the assigned keys before the call.
#         proxy.dv_dict = proxy.dv_dict.clone(source=None, mutation_type=None)
#     for key, assigned in tx.output.side_effects.store_attr_mutations[owner].items():
#         key = variables.hashable.HashableTracker(variables.ConstantVariable.create(key))
#         proxy.dv_dict.items[key] = assigned
#         if isinstance(assigned, variables.DeletedVariable):
#             del proxy.dv_dict.items[key]
#     return proxy
# '''
# ///
