"""The result of ceil needs a gradient if its argument does. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t.ceil()


print(run(torch.ones(2, requires_grad=True)).requires_grad)

# /// bug
# title = "the result of ceil or floor needs no gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# needs = ["ceil|floor|sign|round|trunc"]
# symptom = "differs in requires_grad"
# ///
