import torch


def last_first(graph, _):
    return lambda x: [len(x) - 1 - x.flip(0).argsort(stable=True)]


torch.compile(lambda x: x.argsort(), backend=last_first)(torch.tensor([2.0, 1.0, 2.0, 1.0, 5.0]))
