"""Multiplying numbers as bools must tell which rows have no zero."""
import torch

def complete(weights):
    return weights.prod(1, dtype=torch.bool)

weights = torch.arange(70.0).view(2, 35)
print(torch.compile(complete, backend="inductor")(weights).tolist())

# /// bug
# title = "a product with dtype=torch.bool fails an assertion when it is vectorised"
# link = "https://github.com/pytorch/pytorch/issues/197106"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["prod"]
# error = "expected reduction_type in"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel.reduction"
# new = '''
# if reduction_type == "prod" and dtype == torch.bool:
#     reduction_type = "min"
# '''
# ///
