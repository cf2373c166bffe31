"""scatter_ can write through a reshape and a transpose."""

import torch


@torch.compile(backend="aot_eager")
def run(t, index):
    rows = t * 2
    view = rows.view(3, 4, 3).transpose(0, 1)
    view.scatter_(1, index, 2)
    return view


print(run(torch.ones(12, 3, requires_grad=True), torch.tensor([[[1, 0, 0]]])).tolist())
