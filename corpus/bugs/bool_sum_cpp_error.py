"""Summing integers as bools must tell which rows have one that is not zero."""
import torch

def occupied(counts):
    return counts.sum(1, dtype=torch.bool)

counts = torch.arange(3).view(3, 1).repeat(1, 35)
print(torch.compile(occupied, backend="inductor")(counts).tolist())

# /// bug
# title = "a sum, minimum or maximum of computed bools can give C++ that does not compile"
# versions = ["2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["sum|min|max|amin|amax"]
# unless = ["setitem", "frexp", "uint8"]
# error = "C++ compile error"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel.reduction_combine_vec"
# new = '''
# if reduction_type == "sum" and getattr(next_value, "dtype", None) == torch.bool:
#     reduction_type = "any"
# if reduction_type in ("min", "max") and getattr(next_value, "dtype", None) == torch.bool:
#     (next_value,) = unify_mask_base_type(self.compute, (next_value,))
# '''
# ///
