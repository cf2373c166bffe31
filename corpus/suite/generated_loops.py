"""Written by `branchsmith generate`."""

import itertools
import sys

import torch
from torch import nn

DEVICE = sys.argv[1] if sys.argv[1:] else "cpu"

torch.default_generator.manual_seed(0)


def helper(x, seen):
    for t in (v + 1 for v in [x, w]):
        for t2 in itertools.repeat(t, 2):
            t3 = torch.sum(t2, 1, keepdim=True)
            seen.append(t3)
        if x.sum().item() >= 0.25:
            t4 = torch.sum(w, dim=0)
            seen.append(t4)
    return None


w = torch.tensor([[3.0, -3.0, 2.0], [4.0, 3.0, -2.0], [1.5, -3.0, 0.5]]).to(DEVICE)


def forward(x):
    seen = []
    helper(x, seen)
    return (seen,)


def show(out):
    print([v.tolist() if torch.is_tensor(v) else v for v in out])


step = torch.compile(forward)

x = torch.tensor([[0.0, 3.0, 0.0], [-0.5, 1.0, 2.5], [-3.0, 1.0, -2.0]]).to(DEVICE)
out = step(x)
show(out)

x = nn.Parameter(x.detach(), requires_grad=False)
out = step(x)
show(out)

x = x.to(torch.float16)
out = step(x)
show(out)

x = torch.tensor([[-3.0, 2.5, -1.5], [-2.5, 3.5, 1.5], [-1.0, 2.5, 2.0]]).to(DEVICE)
x = nn.Parameter(x.detach(), requires_grad=False)
x = x.to(torch.float16)
out = step(x)
show(out)

x = torch.tensor([[-1.5, 1.0, -0.5], [-2.5, -2.0, -2.0], [1.0, -4.0, -3.5]]).to(DEVICE)
x = nn.Parameter(x.detach(), requires_grad=False)
x = x.to(torch.float16)
out = step(x)
show(out)
