"""An iterator that was made before a graph break can be sorted after it."""

import torch


@torch.compile(backend="eager")
def run(x):
    seen = []
    cursor = iter([2])
    if x.sum():
        pass
    ordered = sorted(cursor)
    x.sum()
    seen.append(ordered)


print(run(torch.ones(2)))

# /// bug
# title = "sorting an iterator from before a graph break raises IndexError"
# versions = ["2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["iter", "graph break"]
# error = "tuple index out of range"
# same_cause_as = "effect_iterator_advanced_too_early"
# ///
