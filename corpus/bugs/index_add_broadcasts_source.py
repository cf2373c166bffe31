"""index_add must refuse a source whose other dimensions differ from the destination's."""
import torch

def add_rows(table, rows, source):
    return table.index_add(0, rows, source)

step = torch.compile(add_rows, backend="aot_eager_decomp_partition")
try:
    print(step(torch.zeros(3, 2), torch.tensor([0, 2]), torch.tensor([2.0, 4.0])).tolist())
except RuntimeError:
    print("refused")

# /// bug
# title = "index_add broadcasts a source of the wrong shape that eager refuses"
# link = "https://github.com/pytorch/pytorch/issues/121135"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "medium"
# needs = ["index_add"]
# symptom = "loses eager's"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_index_add"
# old = "index_size = index.size(0) if index.ndim == 1 else 1"
# new = '''
# others = [[n for at, n in enumerate(t.shape) if at != dim or not (x.ndim and tensor.ndim)] for t in (x, tensor)]
# torch._check(len(others[0]) == len(others[1]), lambda: "index_add(): the source has another rank")
# for ours, theirs in zip(*others):
#     torch._check(ours == theirs, lambda: "index_add(): the source has another shape")
# index_size = index.size(0) if index.ndim == 1 else 1
# '''
# ///
