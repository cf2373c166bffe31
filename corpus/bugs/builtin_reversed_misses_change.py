"""reversed() reads its list as it is when an item is asked for."""

import torch


@torch.compile(backend="eager")
def run(t):
    items = [1, 2]
    cursor = reversed(items)
    items[-1] = 7
    return t + next(cursor)


print(run(torch.zeros(1)).tolist())

# /// bug
# title = "reversed() ignores a later change to its list"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# needs = ["reversed"]
# symptom = "has another value|other members"
# unless = ["graph break"]
# spare = 0
# ///
