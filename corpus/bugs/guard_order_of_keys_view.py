"""A view of a dict's keys is read in the order that it has at this call."""

import torch


@torch.compile(backend="eager")
def run(x, keys):
    return x + 1, list(keys)


run(torch.ones(2), {"a": 1, "b": 2}.keys())
print(run(torch.ones(2), {"b": 2, "a": 1}.keys())[1])

# /// bug
# title = "the order of a keys() view from outside is not guarded"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["dict outside", "list", "second call"]
# unless = ["copy"]
# symptom = "stale code is reused: result has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:VariableBuilder._wrap"
# old = "return DictKeySetVariable(items, source=self.source)"
# new = '''
# def same_order(builder, guard):
#     builder.get_guard_manager(guard).add_lambda_guard(
#         lambda given, keys=list(value): isinstance(given, dict_keys) and list(given) == keys,
#         [f"the order of {guard.name}"],
#         guard.user_stack,
#     )
# self.install_guards(same_order)
# return DictKeySetVariable(items, source=self.source)
# '''
# ///
