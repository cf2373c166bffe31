"""Dynamo leaves this function to eager, and each process has its own order for the set."""

import torch

heads = {torch.nn.Linear(2, 2) for _ in range(6)}


@torch.compile(backend="eager")
def f(x):
    results = []
    for head in heads:
        torch._dynamo.graph_break()
        results.append(head(x))
    return results


f(torch.ones(2))
