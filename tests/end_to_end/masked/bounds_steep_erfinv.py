"""Close to 1, erfinv may be exact for the next number, but not for one that is far from it."""

import torch


def right(graph, inputs):
    return lambda x: [x.nextafter(torch.zeros(())).erfinv()]


def wrong(graph, inputs):
    return lambda x: [(x - 1e-5).erfinv()]


torch.compile(lambda x: x.erfinv(), backend=wrong)(torch.linspace(0.9991, 0.9999, 7))
