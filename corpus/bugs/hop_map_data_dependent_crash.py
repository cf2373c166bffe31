"""torch's map operator compiles without fullgraph=True."""

import torch


@torch.compile(backend="inductor")
def run(rows):
    return torch._higher_order_ops.map(lambda row: row + 1, rows)


print(run(torch.ones(2, 2)).tolist())
