"""A gradient of zeros in the place of None lets weight decay move an unused weight."""

import torch


def right(graph, inputs):
    return graph.forward


def wrong(graph, inputs):
    return lambda *args: [y + 0 * sum(args) for y in graph.forward(*args)]


used, unused = (torch.nn.Parameter(torch.ones(2)) for _ in range(2))
optimizer = torch.optim.SGD([used, unused], lr=0.1, weight_decay=0.1)
torch.compile(lambda a, b: a * b.detach(), backend=wrong)(used, unused).sum().backward()
optimizer.step()
