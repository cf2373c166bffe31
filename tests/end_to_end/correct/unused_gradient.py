import torch


def touches_every_input(graph, _):
    return lambda *inputs: [out + 0 * sum(inputs) for out in graph(*inputs)]


used, unused = torch.ones(2, requires_grad=True), torch.ones(2, requires_grad=True)
step = torch.compile(lambda a, b: a * b.detach(), backend=touches_every_input)
step(used, unused).sum().backward()
assert unused.grad is None
