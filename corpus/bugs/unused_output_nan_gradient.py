"""An input that only feeds an unused output gets no gradient, even where its derivative is infinite."""

import torch


@torch.compile(backend="aot_eager")
def run(a, b):
    return a.sum(), b.sqrt()


a, b = torch.ones(1, requires_grad=True), torch.zeros(1, requires_grad=True)
run(a, b)[0].backward()
print(b.grad)
