"""A second, identical call must not compile again."""

import torch


@torch.compile(backend="eager")
def run(t):
    count = (1, 2).count
    torch._dynamo.graph_break()
    return t + 1, count


first = run(torch.zeros(1))
second = run(torch.zeros(1))

# /// bug
# title = "a built-in method that is alive at a graph break recompiles on every call"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "low"
# needs = ["count|index|append|get|join", "graph break"]
# symptom = "an identical call recompiles"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:VariableBuilder._wrap"
# old = "elif (descriptor := bound_builtin_method_descriptor(value)) is not None:"
# new = '''
# elif (descriptor := bound_builtin_method_descriptor(value)) is not None and (
#     type(value.__self__) is type or not issubclass(type(value.__self__), type)
# ):
#     self.install_guards(GuardBuilder.TYPE_MATCH)
#     install_guard(AttrSource(self.source, "__qualname__").make_guard(GuardBuilder.EQUALS_MATCH))
#     owner = VariableTracker.build(self.tx, value.__self__, AttrSource(self.source, "__self__"))
#     return BoundBuiltinMethodVariable(descriptor, owner, source=self.source)
# elif descriptor is not None:
# '''
# ///
