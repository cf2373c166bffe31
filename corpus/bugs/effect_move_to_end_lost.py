"""move_to_end on an argument must reach the caller."""

from collections import OrderedDict

import torch


@torch.compile(backend="eager")
def run(t, table):
    table.move_to_end("b", last=False)
    return t + 1


table = OrderedDict(a=1, b=2)
run(torch.zeros(1), table)
print(list(table))

# /// bug
# title = "move_to_end on an OrderedDict from outside is not replayed"
# link = "https://github.com/pytorch/pytorch/issues/198189"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["move_to_end"]
# symptom = "another order"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.dicts:OrderedDictVariable.move_to_end"
# new = "self.should_reconstruct_all = True"
# ///
