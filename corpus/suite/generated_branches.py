"""Written by `branchsmith generate`."""

import sys

import torch
import torch.nn.functional as F

DEVICE = sys.argv[1] if sys.argv[1:] else "cpu"


def forward(x, x2, index, x3, mask):
    x = F.elu(x, alpha=0.5)
    x = x.add(x2, alpha=2)
    t = F.cross_entropy(x, index)
    torch._dynamo.graph_break()
    torch._dynamo.graph_break()
    if t.min() < 2.5:
        torch._dynamo.graph_break()
    else:
        t2 = x3.masked_fill(mask, 0.0)
        x3 = x3 + t2
    return t, x3


def show(out):
    print([v.tolist() if torch.is_tensor(v) else v for v in out])


step = torch.compile(forward)

x = torch.tensor([[1.5, -4.0, -3.5], [-3.5, 2.5, -3.5], [-4.0, 2.5, 1.5], [-2.5, -3.5, -3.5]]).to(DEVICE)
x2 = torch.tensor([[4.0, 1.0, 0.0], [1.0, -0.5, -0.5], [1.0, -3.5, 0.0], [4.0, -1.5, 3.5]]).to(DEVICE)
index = torch.tensor([0, 0, 1, 0]).to(DEVICE)
x3 = torch.tensor([[2.0, 0.5], [1.0, 4.0], [-2.5, 4.0], [3.0, 3.0]]).to(DEVICE)
mask = torch.tensor([[True, True], [False, True], [False, False], [True, True]]).to(DEVICE)
out = step(x, x2, index, x3, mask)
show(out)

x = torch.tensor([[0.5, 3.5, -3.0], [-1.5, 0.0, 3.0], [3.5, -0.5, -3.5], [-1.5, -4.0, -0.5]]).to(DEVICE)
x2 = torch.tensor([[3.5, 2.0, 4.0], [-0.5, 0.0, 0.0], [2.5, -1.0, -0.5], [0.5, 4.0, 2.0]]).to(DEVICE)
index = torch.tensor([1, 1, 1, 0]).to(DEVICE)
x3 = torch.tensor([[4.0, 2.0], [1.0, -2.0], [-2.0, -4.0], [0.5, -1.5]]).to(DEVICE)
mask = torch.tensor([[True, True], [False, False], [False, False], [True, True]]).to(DEVICE)
out = step(x, x2, index, x3, mask)
show(out)

x = torch.tensor([[-1.5, 3.5, 1.0], [-0.5, -3.5, -3.0], [3.5, 4.0, 2.5], [3.5, -2.0, 2.5]]).to(DEVICE)
x2 = torch.tensor([[-4.0, 4.0, -1.5], [-2.5, 2.5, -4.0], [-2.0, -1.5, -0.5], [-2.5, 4.0, -0.5]]).to(DEVICE)
index = torch.tensor([1, 0, 1, 1]).to(DEVICE)
x3 = torch.tensor([[-3.5, -3.0], [1.0, -3.0], [-2.5, 4.0], [-1.5, -2.5]]).to(DEVICE)
mask = torch.tensor([[False, True], [True, True], [False, True], [True, True]]).to(DEVICE)
out = step(x, x2, index, x3, mask)
show(out)

with torch.inference_mode():
    out = step(x, x2, index, x3, mask)
show(out)
