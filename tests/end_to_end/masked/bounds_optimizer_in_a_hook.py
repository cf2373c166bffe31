"""The gradient is -50 times eager's, and a hook uses it up."""

import torch


def wrong(graph, inputs):
    return lambda *args: [y.detach() - 50 * (y - y.detach()) for y in graph.forward(*args)]


w = torch.nn.Parameter(torch.ones(4))
optimizer = torch.optim.SGD([w], 0.1)
w.register_post_accumulate_grad_hook(lambda _: optimizer.step() or optimizer.zero_grad())
torch.compile(lambda x, w: (x * w).sum(), backend=wrong)(torch.arange(4.0), w).backward()
