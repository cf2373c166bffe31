"""An f-string shows a list as it is at that point."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t, numbers):
    numbers[0] = 7
    return t + 1, f"{numbers}"


print(run(torch.zeros(1), [4, 2])[1])

# /// bug
# title = "an f-string of a list with symbolic numbers shows the list before its change"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# needs = ["f-string|format", "dynamic|second call", "append|extend|insert|pop|remove|clear|reverse|sort|setitem|del|assignment operator"]
# symptom = "has another value"
# spare = 0
# ///
