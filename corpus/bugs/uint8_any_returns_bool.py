"""any of a uint8 tensor must return uint8, as all does."""
import torch

def inked(page):
    return page.any(1)

rows = torch.compile(inked, backend="inductor")(torch.tensor([[0, 3], [0, 0]], dtype=torch.uint8))
print(rows.dtype, rows.tolist())

# /// bug
# title = "any of a uint8 tensor returns bool"
# link = "https://github.com/pytorch/pytorch/issues/198081"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["any", "uint8"]
# symptom = "another dtype"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:reduce_any"
# new = '''
# if x.get_dtype() == torch.uint8:
#     return to_dtype(make_reduction("any")(to_dtype(x, torch.bool), axis=dim, keepdims=keepdim), torch.uint8)
# '''
# ///
