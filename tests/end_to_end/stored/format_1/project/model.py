import torch


@torch.compile(backend="aot_eager")
def step(x, name):
    x = x * 2 + len(name)
    if x.sum() > 0:
        x = x + 1
    return x - 1


step(torch.ones(2, requires_grad=True), "a").sum().backward()
step(torch.ones(2, requires_grad=True), "ab").sum().backward()
