"""getattr finds what has just been set on a partial object."""

import functools

import torch

double = functools.partial(torch.mul, 2)


@torch.compile(backend="eager")
def run(t):
    double.tag = 2
    return t + 1, getattr(double, "tag", None)


print(run(torch.zeros(1))[1])

# /// bug
# title = "an attribute that is set on a functools.partial is not seen by getattr"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["partial", "partial outside", "setattr", "getattr|hasattr"]
# symptom = "result has another"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:FunctoolsPartialVariable.call_obj_hasattr"
# new = '''
# if self.source and not hasattr(functools.partial, name):
#     install_guard(self.source.make_guard(functools.partial(GuardBuilder.HASATTR, attr=name)))
#     real = tx.output.resolve_source_value(self.source)
#     return VariableTracker.build(tx, hasattr(real, name))
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:FunctoolsPartialVariable.tp_getattro_impl"
# new = '''
# if self.source and not hasattr(functools.partial, name):
#     if self.call_obj_hasattr(tx, name).value:
#         found = getattr(tx.output.resolve_source_value(self.source), name)
#         return VariableTracker.build(tx, found, AttrSource(self.source, name))
# '''
# ///
