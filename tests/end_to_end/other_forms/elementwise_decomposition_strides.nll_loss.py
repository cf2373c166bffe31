import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def step(scores, target):
    return F.nll_loss(scores, target, reduction="none")


step(torch.ones(2, 1, 3, 4), torch.zeros(2, 4, 3, dtype=torch.int64).mT)
