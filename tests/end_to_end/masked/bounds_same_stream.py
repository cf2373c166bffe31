"""The same numbers are drawn, and a sum over them is 0.1% too large."""

import torch


def wrong(graph, inputs):
    return lambda *args: [y * 1.001 for y in graph.forward(*args)]


f = torch.compile(lambda x, w: torch.nn.functional.dropout(x, 0.5) @ w, backend=wrong)
f(torch.randn(8, 32), torch.randn(32, 8))
