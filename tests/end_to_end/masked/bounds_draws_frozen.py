"""The backend has a generator of its own, which it seeds anew for each call."""

import torch


def with_generator(graph, generator):
    for node in graph.graph.nodes:
        if node.target is torch.randn_like:
            node.target = lambda x: torch.randn(x.shape, generator=generator())
    graph.recompile()
    return graph.forward


def right(graph, inputs):
    generator = torch.Generator()
    return with_generator(graph, lambda: generator)


def wrong(graph, inputs):
    return with_generator(graph, torch.Generator)


step = torch.compile(lambda x: x + torch.randn_like(x), backend=wrong)
step(step(torch.zeros(16)))
