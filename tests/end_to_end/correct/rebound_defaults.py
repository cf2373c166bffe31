import torch


def scale(x, factor=2):
    return x * factor


def without_default_guards(guards):
    """Not every torch leaves them out by itself."""
    return ["__defaults__" not in guard.name for guard in guards]


options = {"guard_filter_fn": without_default_guards}
step = torch.compile(lambda x: scale(x), backend="eager", options=options)
step(torch.ones(1))
scale.__defaults__ = (5,)
step(torch.ones(1))
