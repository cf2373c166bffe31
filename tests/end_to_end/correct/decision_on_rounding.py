import torch


def in_float64(graph, _):
    def run(x):
        return [out.float() if out.is_floating_point() else out for out in graph(x.double())]

    return run


@torch.compile(backend=in_float64)
def step(x):
    if (x + 1e8) - 1e8 > 0:
        return x + 1
    return x - 1


step(torch.tensor(0.5))
step(torch.tensor(64.0))
