"""A view of an input is returned, after a write to it, beside another input that is its base."""

import torch


@torch.compile(backend="aot_eager")
def run(last, whole):
    last.mul_(2)
    return whole.clone(), last.transpose(0, -1)


whole = torch.ones(2)
print([t.tolist() for t in run(whole[-1], whole)])
