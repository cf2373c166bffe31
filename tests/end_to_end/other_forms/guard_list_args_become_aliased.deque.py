from collections import deque

import torch


@torch.compile(backend="eager")
def step(x, written, read):
    written.append(4)
    return x + len(read)


step(torch.zeros(1), deque(), deque())
both = deque()
step(torch.zeros(1), both, both)
