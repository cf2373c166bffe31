import torch


@torch.compile(backend="aot_eager")
def step(x, name):
    x = x * 2 + len(name)
    if x.sum() > 0:
        x = x + 1
    x = x - 1
    print(end="")
    return x * 2


step(torch.ones(2, requires_grad=True), "a").sum().backward()
step(torch.ones(2, requires_grad=True), "ab").sum().backward()
step(torch.ones(2, requires_grad=True), "abc").sum().backward()
