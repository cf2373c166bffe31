"""gather can write to out= when its input has a dynamic size."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t, index, target):
    torch.gather(t, 0, index, out=target)


target = torch.zeros(2)
run(torch.arange(3.0), torch.tensor([2, 1]), target)
print(target.tolist())
