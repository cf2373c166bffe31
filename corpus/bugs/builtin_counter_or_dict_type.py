"""The union of a Counter and a plain dict is a plain dict."""

from collections import Counter

import torch


@torch.compile(backend="eager")
def run(t):
    return t + 1, Counter() | {"a": 1}


print(type(run(torch.zeros(1))[1]))
