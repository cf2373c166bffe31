"""index_put accumulates into a tensor of bytes. Needs `--backend inductor-triton`."""

import torch


@torch.compile(backend="eager")
def run(counts, index, amounts):
    return torch.index_put(counts, (index,), amounts, accumulate=True)


counts = torch.zeros(4, dtype=torch.uint8)
print(run(counts, torch.tensor([1, 1, 2]), torch.ones(3, dtype=torch.uint8)).tolist())

# /// bug
# title = "index_put cannot accumulate into integers of fewer than 32 bits"
# versions = ["2.11", "2.14", "2.16"]
# backend = "inductor-triton"
# stage = "backend"
# error = "atomic_add does not support uint8"
# other_errors = ["atomic_add does not support int8", "atomic_add does not support int16"]
# ///
