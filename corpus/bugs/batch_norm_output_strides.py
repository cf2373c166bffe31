"""On the CPU, batch_norm gives a contiguous result for a transposed input."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(rows, mean, variance):
    return F.batch_norm(rows.t(), mean, variance)


print(run(torch.ones(3, 2), torch.zeros(3), torch.ones(3)).stride())
