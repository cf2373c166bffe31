"""A result's gradient may be a tensor of a subclass."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="aot_eager")
def run(t):
    return t * 2


t = torch.ones(2, requires_grad=True)
run(t).backward(torch.ones(2).as_subclass(Tagged))
print(t.grad.tolist())
