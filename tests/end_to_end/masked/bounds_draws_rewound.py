"""The backend puts torch's generator back after each run. It may only do so after a trial run."""

import torch


def rewinding(graph):
    def run(*inputs):
        with torch.random.fork_rng(devices=[]):
            return graph(*inputs)

    return run


def right(graph, inputs):
    rewinding(graph)(*inputs)
    generator = torch.Generator()
    return lambda x: [x + torch.randn(x.shape, generator=generator)]


def wrong(graph, inputs):
    return rewinding(graph)


step = torch.compile(lambda x: x + torch.randn_like(x), backend=wrong)
step(step(step(torch.zeros(16))))
