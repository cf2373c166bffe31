import torch


@torch.compile(backend=lambda graph, _: lambda x: [graph(x)[0] * (1 + 2e-7)])
def step(x):
    return x.sin()


step(torch.ones(2))
