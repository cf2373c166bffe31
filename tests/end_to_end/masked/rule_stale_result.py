"""The backend replays its first result, and the rebound default is never read."""

import torch


def wrong(graph, inputs):
    results = []

    def call(*args):
        results.append(graph.forward(*args))
        return tuple(y.clone() for y in results[0])

    return call


def double(x, unused=1):
    return x * 2


f = torch.compile(lambda x: double(x), backend=wrong)
f(torch.ones(3))
double.__defaults__ = (2,)
print(double(torch.zeros(3)), f(torch.zeros(3)))
