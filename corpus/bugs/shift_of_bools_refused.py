"""Bools that are shifted by integers are promoted."""
import torch

def pack(flags):
    return (flags << torch.arange(3)).sum()

print(torch.compile(pack, backend="eager")(torch.tensor([True, False, True])).item())

# /// bug
# title = "<< and >> refuse a bool tensor that eager promotes"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# error = "to have an integral dtype. Got torch.bool"
#
# [[neutraliser]]
# function = "torch._meta_registrations:shift_dtype_check"
# new = '''
# if isinstance(val, (torch.Tensor, int)) and utils.is_integer_dtype(torch.result_type(self, val)):
#     return
# '''
# ///
