"""index_add on integers takes a whole number that is written as a float for its alpha."""

import torch


@torch.compile(backend="eager")
def run(counts, index, more):
    return counts.index_add(0, index, more, alpha=2.0)


print(run(torch.tensor([1, 2]), torch.tensor([0]), torch.tensor([3])).tolist())

# /// bug
# title = "index_add on integers fails to compile if its alpha is a float"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["index_add"]
# error = "cannot be safely cast"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_index_add"
# new = '''
# if isinstance(alpha, float) and utils.is_integer_dtype(x.dtype):
#     alpha = int(alpha)
# '''
# ///
