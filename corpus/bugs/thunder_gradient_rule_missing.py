"""remainder works beside a result that needs a gradient. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t, weight):
    return t.remainder(2), weight * 2


print(run(torch.ones(2), torch.ones(2, requires_grad=True))[0].tolist())
