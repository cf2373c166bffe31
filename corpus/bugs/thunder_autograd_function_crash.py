"""A custom autograd.Function compiles. Needs `--backend thunder`."""

import torch


class Double(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        return t * 2

    @staticmethod
    def backward(ctx, grad):
        return grad * 2


@torch.compile(backend="eager")
def run(t):
    return Double.apply(t)


print(run(torch.ones(2, requires_grad=True)).tolist())
