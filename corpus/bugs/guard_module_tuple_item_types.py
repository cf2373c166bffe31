"""A tuple on a module that changes from floats to equal ints must not run the old code."""

import torch


class Scaled(torch.nn.Module):
    def forward(self, x):
        return x * self.factors[0]


model = Scaled()
run = torch.compile(model, backend="eager")
for model.factors in (2.0,), (2,):
    print(run(torch.arange(2)))

# /// bug
# title = "the types of the numbers in a module's tuple are not guarded"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["Module", "second call"]
# symptom = "stale code is reused: result has another dtype|stale code is reused: result has another type"
# spare = 2
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:VariableBuilder.wrap_listlike"
# new = '''
# def guard_types(items, source):
#     for place, item in enumerate(items):
#         if type(item) is tuple:
#             guard_types(item, GetItemSource(source, place))
#         elif type(item) in (bool, int, float):
#             install_guard(GetItemSource(source, place).make_guard(GuardBuilder.TYPE_MATCH))
#
# if type(value) is tuple and ConstantVariable.is_literal(value):
#     if self.source.guard_source.is_unspecialized_nn_module():
#         guard_types(value, self.source)
# '''
# ///
