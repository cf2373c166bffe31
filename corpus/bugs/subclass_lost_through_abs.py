"""The builtin abs keeps a tensor's subclass, as the method does."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x, y):
    y.clone()
    return abs(x)


print(type(run(torch.ones(2).as_subclass(Tagged), torch.ones(2).as_subclass(Tagged))).__name__)

# /// bug
# title = "abs() of a subclass tensor gives a plain tensor"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["abs", "as_subclass"]
# symptom = "has another type"
# spare = 1
# same_cause_as = "mode_misses_builtin_abs"
# ///
