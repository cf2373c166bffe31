"""A dynamic size can be returned beside a result that needs a gradient. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t):
    out = t * 2
    return out, out.numel()


print(run(torch.ones(3, 2, requires_grad=True))[1])
