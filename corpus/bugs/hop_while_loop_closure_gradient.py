"""A tensor that the body of while_loop closes over gets a gradient from every iteration."""

import torch


@torch.compile(backend="eager")
def run(x):
    start = (x.new_zeros(()), x.detach())
    return torch.while_loop(lambda k, t: k < 2, lambda k, t: (k + 1, t + x), start)[1]


x = torch.ones(1, requires_grad=True)
run(x).backward()
print(x.grad.tolist())
