"""The hook is missed as documented, and recompiling for it cures the backend's stale result."""

import torch


def wrong(graph, inputs):
    results = []

    def call(*args):
        results.append(graph.forward(*args))
        return tuple(y.clone() for y in results[0])

    return call


act = torch.nn.ReLU()
f = torch.compile(lambda x: act(x), backend=wrong)
f(torch.ones(3))
act.register_forward_hook(lambda module, inputs, y: y * 8)
f(torch.full((3,), 2.0))
