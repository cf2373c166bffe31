"""A write through `.data` must stay too when a later operator fails."""

import torch


@torch.compile(backend="aot_eager")
def run(attempts, table, where):
    attempts.data.add_(1)
    return table.gather(0, where)


attempts = torch.zeros(1)
try:
    run(attempts, torch.ones(3), torch.tensor([40]))
except RuntimeError:
    print(attempts.tolist())
