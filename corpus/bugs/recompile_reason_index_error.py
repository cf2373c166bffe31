"""A later call may pass one tensor twice, and a shorter list."""

import torch


@torch.compile(backend="eager")
def run(a, b, extras):
    return a * b + sum(extras)


t = torch.ones(1)
extras = [torch.ones(1)]
print(run(t, torch.ones(1), extras).tolist())
extras.clear()
print(run(t, t, extras).tolist())

# /// bug
# title = "explaining a recompile fails if arguments have become aliases and a list has shrunk"
# link = "https://github.com/pytorch/pytorch/pull/184793"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["second call"]
# error = "list index out of range"
# symptom = "raises IndexError"
# unless = ["unsqueeze"]
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.guards:recompilation_reason_for_no_tensor_aliasing_guard"
# old = "tensor_id = id(eval(tensor_source, global_scope, scope))"
# new = '''
# try:
#     tensor_id = id(eval(tensor_source, global_scope, scope))
# except (LookupError, AttributeError, TypeError):
#     continue
# '''
# ///
