"""operator.isub on a set argument must change the caller's set."""

import operator

import torch


@torch.compile(backend="eager")
def run(t, members):
    operator.isub(members, {2})
    return t + 1


members = {2, 3}
run(torch.zeros(1), members)
print(members)

# /// bug
# title = "operator.isub does not change a set in place"
# link = "https://github.com/pytorch/pytorch/issues/153552"
# versions = ["2.7", "2.8", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["set", "sub"]
# symptom = "other members"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.sets:SetVariable.nb_inplace_subtract_impl"
# new = "self.should_reconstruct_all = True"
# ///
