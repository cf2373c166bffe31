import copy
import threading

import torch
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader

inner = torch.compile(lambda x: x.sin(), backend="aot_eager")
wrapped = torch.compile(torch.nn.Linear(2, 2), backend="aot_eager")
in_place = torch.nn.Linear(2, 2)
in_place.compile(backend="eager")
assert next(iter(wrapped.state_dict())) == "_orig_mod.weight"


@torch.compile(backend="aot_eager")
def outer(x):
    y = wrapped(inner(x))
    for _ in range(2):
        if y.sum() > -9:
            y = inner(y)
    return torch.cond(y.sum() > 0, lambda t: t + 1, lambda t: t - 1, (y,))


x = torch.ones(2, requires_grad=True)
outer(x * 2).sum().backward()
copy.deepcopy(wrapped)(x)
checkpoint(inner, x, use_reentrant=False).sum().backward()
torch.autograd.grad(inner(x).sum(), x)
thread = threading.Thread(target=lambda: inner(x))
thread.start()
thread.join()
workers = {"num_workers": 1, "multiprocessing_context": "fork"}
for batch in DataLoader(torch.randn(4, 2), batch_size=2, shuffle=True, **workers):
    in_place(batch)
