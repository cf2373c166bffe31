"""Written by `branchsmith generate`."""

import sys

import torch

DEVICE = sys.argv[1] if sys.argv[1:] else "cpu"


def forward(x, x2):
    seen = []
    x = x.fmod(x2)
    if x.abs().sum() > 0.25:
        print(end="")
    else:
        t = x.unsqueeze(-1)
        t2 = t.relu()
        t.clamp_(min=1)
        r = x.clone()
        t3 = torch.sum(t)
        seen.append(t2)
        seen.append(r)
        x2 = x2 + t3
    return x2, seen


def show(out):
    print([v.tolist() if torch.is_tensor(v) else v for v in out])


step = torch.compile(forward)

x = torch.tensor([3.5, 0.0, 0.0]).to(DEVICE)
x2 = torch.tensor(3.0).to(DEVICE)
out = step(x, x2)
show(out)

x = torch.tensor([-0.5, -3.0, -2.5]).to(DEVICE)
x2 = torch.tensor(3.0).to(DEVICE)
out = step(x, x2)
show(out)

x = torch.tensor([-3.0, -0.0, 1e-30]).to(DEVICE)
x2 = torch.tensor(0.5).to(DEVICE)
out = step(x, x2)
show(out)

x = torch.tensor([-3.0, -0.0, 1e-30, -4.0]).to(DEVICE)
x2 = torch.tensor(0.5).to(DEVICE)
out = step(x, x2)
show(out)

x = torch.tensor([-3.0, -0.0, 1e-30, -4.0, 2.0, -2.0]).to(DEVICE)
x2 = torch.tensor(0.5).to(DEVICE)
out = step(x, x2)
show(out)

x2 = x2.to(torch.int32)
out = step(x, x2)
show(out)
