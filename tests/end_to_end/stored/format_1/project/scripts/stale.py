import torch

scale = 2
without_guards = {"guard_filter_fn": lambda guards: [False] * len(guards)}
step = torch.compile(lambda x: x * scale, backend="eager", options=without_guards)
step(torch.ones(2))
scale = 3
step(torch.ones(2))
