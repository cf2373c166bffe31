"""The backend has another random stream, and subtracts the bias that it should add."""

import torch


def right(graph, inputs):
    def run(*args):
        torch.rand(1)
        return graph.forward(*args)

    return run


def wrong(graph, inputs):
    correct = right(graph, inputs)
    return lambda x, bias: correct(x, -bias)


def f(x, bias):
    return torch.nn.functional.dropout(x, 0.5) + bias


x = torch.randn(8, 8, requires_grad=True)
torch.compile(f, backend=wrong)(x, torch.full((8,), 0.5)).sum().backward()
