"""index_select must refuse a negative index rather than read the last row."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(table, rows):
    return table.index_select(0, rows)


try:
    print(run(torch.arange(6.0).reshape(3, 2), torch.tensor([1, -1])).tolist())
except (RuntimeError, IndexError):
    print("refused")

# /// bug
# title = "index_select wraps a negative index that eager refuses"
# link = "https://github.com/pytorch/pytorch/issues/169779"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "medium"
# needs = ["index_select"]
# symptom = "loses eager's"
#
# [[neutraliser]]
# function = "torch._refs:index_select"
# old = "idx = (slice(None),) * dim + (index,)"
# new = "idx = (slice(None),) * dim + (torch.where(index < 0, x.size(dim), index),)"
# ///
