"""Rows and their labels are shuffled by two different permutations."""

import torch


def right(graph, inputs):
    def run(*args):
        torch.rand(1)
        return graph.forward(*args)

    return run


def wrong(graph, inputs):
    return lambda *args: (graph.forward(*args)[0], right(graph, inputs)(*args)[1])


def shuffle(rows, labels):
    order = torch.randperm(len(rows))
    return rows[order], labels[order]


torch.compile(shuffle, backend=wrong)(torch.randn(32, 4), torch.arange(32))
