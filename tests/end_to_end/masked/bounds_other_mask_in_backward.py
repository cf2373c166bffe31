"""The backend has another random stream, and another mask again for the gradient."""

import torch


def right(graph, inputs):
    def run(*args):
        torch.rand(1)
        return graph.forward(*args)

    return run


def wrong(graph, inputs):
    correct = right(graph, inputs)

    def run(x):
        (shown,), (again,) = correct(x), correct(x)
        return [shown.detach() + (again - again.detach())]

    return run


x = torch.randn(8, 8, requires_grad=True)
torch.compile(lambda x: torch.nn.functional.dropout(x, 0.5), backend=wrong)(x).sum().backward()
