import torch


@torch.compile(backend="eager")
def step(x):
    items = [1, 2]
    cursor = reversed(items)
    torch._dynamo.graph_break()
    items.reverse()
    return x + 1, list(cursor)


step(torch.zeros(1))
