"""A method replaced on the class must be used by an object that the next call makes."""

import torch


class Scale:
    def apply(self, t):
        return t * 2


@torch.compile(backend="eager")
def run(t):
    return Scale().apply(t)


print(run(torch.ones(1)).tolist())
Scale.apply = lambda self, t: t * 9
print(run(torch.ones(1)).tolist())

# /// bug
# title = "a replaced method is not guarded if its object is made in the compiled code"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["class", "setattr", "lambda"]
# symptom = "stale code is reused: result"
# unless = ["property", "del"]
# spare = 1
# same_cause_as = "guard_method_replaced"
# ///
