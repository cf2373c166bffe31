"""A result still needs a gradient after an in-place change of the argument that it comes from. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    t.add_(1)
    return t * 2


print(run(torch.ones(2, requires_grad=True).clone()).requires_grad)

# /// bug
# title = "what is computed from an input after a write to it needs no gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# needs = ["in place"]
# any_operator = true
# symptom = "differs in requires_grad"
# unless = ["ceil", "floor", "sign", "round", "trunc"]
# ///
