"""A list that holds itself is shown as [[...]]."""

import torch


@torch.compile(backend="eager")
def run(t, items):
    items[0] = items
    return t + 1, f"{items}"


print(run(torch.zeros(1), [0])[1])

# /// bug
# title = "a list that holds itself is formatted one level too deep"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["f-string|str|repr", "setitem|append"]
# symptom = "has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.object_protocol:generic_repr"
# old = "obj_id = id(obj)"
# new = "obj_id = id(obj.unwrap())"
# ///
