"""random.sample draws anew on each call."""

import random

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, random.sample(range(100), 3)


random.seed(0)
print(run(torch.zeros(1))[1])
print(run(torch.zeros(1))[1])

# /// bug
# title = "random.sample and random.shuffle are drawn once, while tracing"
# link = "https://github.com/pytorch/pytorch/issues/197085"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["sample|shuffle"]
# unless = ["Random"]
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.base:Method.__call__"
# new = '''
# if type(vt).__name__ == "RandomVariable" and name in ("sample", "shuffle"):
#     import random
#     if tx.output.side_effects.id_to_variable.get(id(random._inst)) is vt:
#         unimplemented(gb_type="State of the global Random", context=name, explanation="", hints=[])
# '''
# ///
