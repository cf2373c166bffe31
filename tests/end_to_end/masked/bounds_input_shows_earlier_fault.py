"""A wrong gradient is seen only by a hook, and then comes back as an input."""

import torch


def wrong(graph, inputs):
    return lambda *args: [y.detach() - 50 * (y - y.detach()) for y in graph.forward(*args)]


seen = []
w = torch.ones(4, requires_grad=True)
w.register_hook(lambda gradient: seen.append(gradient) or torch.zeros(4))
torch.compile(lambda w: (w * 2).sum(), backend=wrong)(w).backward()
torch.compile(lambda x: x + 1, backend="eager")(seen.pop())
