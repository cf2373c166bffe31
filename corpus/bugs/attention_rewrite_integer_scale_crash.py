"""Attention that needs gradients may divide its scores by an int."""
import torch

def attend(query, key, value):
    return (query @ key.transpose(-2, -1) / 2).softmax(-1) @ value

torch.manual_seed(0)
query, key, value = (torch.randn(2, 2, 3, 4, requires_grad=True) for _ in range(3))
print(torch.compile(attend, backend="inductor")(query, key, value).shape)

# /// bug
# title = "attention that needs gradients fails to compile if its scale is an int"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["softmax|_safe_softmax"]
# error = "IndexError: list index out of range"
#
# [[neutraliser]]
# function = "torch._inductor.pattern_matcher:joint_fwd_bwd"
# new = '''
# if getattr(fn, "__name__", "").startswith("_sfdp_"):
#     args = [float(arg) if type(arg) is int else arg for arg in args]
# '''
# ///
