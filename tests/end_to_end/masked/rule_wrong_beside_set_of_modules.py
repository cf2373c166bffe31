"""The results come in another order in each process, and each of them is wrong."""

import torch


def wrong(graph, inputs):
    return lambda *args: tuple(y + 5 for y in graph.forward(*args))


heads = {torch.nn.Linear(2, 2) for _ in range(6)}
torch.compile(lambda x: [head(x) for head in heads], backend=wrong)(torch.ones(2))
