"""addmm raises its usual error for a bias that has more dimensions than the product."""

import torch


@torch.compile(backend="inductor")
def run(bias, x, weight):
    return torch.addmm(bias, x, weight)


try:
    print(run(torch.ones(2, 1, 1), torch.ones(5, 5), torch.ones(5, 1)).shape)
except RuntimeError as error:
    print("an assertion failed" if "AssertionError" in str(error) else "refused")

# /// bug
# title = "addmm with a bias of too many dimensions fails an assertion in Inductor, where eager raises a RuntimeError"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["addmm"]
# error = "len(new_size) == len(old_size)"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:addmm"
# new = '''
# torch._check(self.ndim <= 2, lambda: "addmm: the bias has more dimensions than the product")
# '''
# ///
