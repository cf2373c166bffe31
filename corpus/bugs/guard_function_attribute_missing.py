"""getattr finds an attribute that a function has been given since the last call."""

import torch


def helper():
    pass


@torch.compile(backend="eager")
def run(x):
    return x * getattr(helper, "gain", 1)


run(torch.ones(2))
helper.gain = 2
print(run(torch.ones(2)).tolist())

# /// bug
# title = "that a function lacks an attribute is not guarded"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["getattr|hasattr", "setattr", "second call"]
# symptom = "stale code is reused"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.functions:BaseUserFunctionVariable.call_obj_hasattr"
# old = "return VariableTracker.build(tx, result)"
# new = '''
# if type(self) is UserFunctionVariable and self.source and not name.startswith("_"):
#     install_guard(self.source.make_guard(functools.partial(GuardBuilder.HASATTR, attr=name)))
# return VariableTracker.build(tx, result)
# '''
# ///
