"""An empty tensor can be filled through an empty mask. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t, mask):
    t.masked_fill_(mask, 5)


run(torch.zeros(0), torch.zeros(0, dtype=torch.bool))

# /// bug
# title = "with an in-place operator, all empty inputs are taken for one tensor"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# needs = ["no elements", "in place"]
# any_operator = true
# symptom = "raises RuntimeError|another dtype|another shape"
#
# [[neutraliser]]
# function = "thunder:jit"
# old = "t.layout is pytorch.strided:"
# new = "t.layout is pytorch.strided and t.untyped_storage().nbytes():"
# ///
