"""Checking a guard does not compute a cached property before the function has run."""

import functools

import torch


class Gauge:
    def __init__(self):
        self.level = 1

    @functools.cached_property
    def reading(self):
        return self.level


@torch.compile(backend="eager")
def step(gauge, x):
    gauge.level = 2
    return x + gauge.reading


used = Gauge()
step(used, torch.zeros(1))
step(used, torch.zeros(1))
print(step(Gauge(), torch.zeros(1)).tolist())

# /// bug
# title = "checking a guard computes a cached property before the function runs, so a stale value is kept"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["cached_property"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:UserDefinedObjectVariable.generic_getattr"
# new = '''
# if self.source and isinstance(self.lookup_class_mro_attr(name), functools.cached_property):
#     effects = tx.output.side_effects
#     is_changed = any(effects.has_pending_mutation_of_attr(self, x) for x in (name, "__dict__"))
#     if name in getattr(self.value, "__dict__", ()) and not is_changed:
#         cached = torch._dynamo.source.DictGetItemSource(AttrSource(self.source, "__dict__"), name)
#         return VariableTracker.build(tx, self.value.__dict__[name], cached)
# '''
# ///
