import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def step(x):
    tagged = x.as_subclass(Tagged)
    return torch.cond(x.sum() > 0, lambda: tagged + 1, lambda: tagged - 1)


step(torch.ones(2))
