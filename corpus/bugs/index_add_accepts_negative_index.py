"""index_add must refuse a negative index rather than write to the last row."""
import torch

def tally(counts, bins):
    return counts.index_add(0, bins, torch.ones(2, 2))

try:
    print(torch.compile(tally, backend="inductor")(torch.zeros(3, 2), torch.tensor([1, -1])).tolist())
except (RuntimeError, IndexError):
    print("refused")

# /// bug
# title = "index_add wraps a negative index that eager refuses"
# link = "https://github.com/pytorch/pytorch/issues/185885"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "aten"
# severity = "medium"
# needs = ["index_add"]
# symptom = "loses eager's"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_index_add"
# old = "idx = (None,) * dim + (index,)"
# new = '''
# if x.ndim > 1:
#     torch._assert_async((index >= 0).all(), "index_add(): an index is negative")
# idx = (None,) * dim + (torch.where(index < 0, x1.size(dim), index) if x.ndim <= 1 else index,)
# '''
# ///
