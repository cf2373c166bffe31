"""A hook on a computed tensor can be removed again."""

import torch


@torch.compile(backend="eager")
def run(t):
    copy = t.clone()
    copy.register_hook(lambda grad: grad + 1).remove()
    return copy


print(run(torch.ones(1, requires_grad=True)).tolist())
