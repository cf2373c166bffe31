"""The union of a Counter and a plain dict is a plain dict."""

from collections import Counter

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, Counter() | {"a": 1}


print(type(run(torch.zeros(1))[1]))

# /// bug
# title = "Counter | dict gives a Counter"
# versions = ["2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["Counter", "bitwise_or"]
# symptom = "has another type"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:ConstDictVariable.nb_or_impl"
# old = 'self_.call_method(tx, "copy"'
# new = '(getattr(self_, "_base_vt", None) or self_).call_method(tx, "copy"'
# ///
