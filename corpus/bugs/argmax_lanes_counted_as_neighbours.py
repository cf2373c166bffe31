"""A flat argmax of a sum must not depend on the layouts of its terms."""
import torch

def best(scores, bonus):
    return (scores + bonus).argmax()

scores, bonus = torch.zeros(32, 32).t(), torch.zeros(32, 32)
bonus[3, 5] = 1
print(torch.compile(best, backend="inductor")(scores, bonus).item())

# /// bug
# title = "a flat argmax or argmin is wrong if it is vectorised along another dimension than the last"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["argmax|argmin"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel.reduction_combine_vec"
# new = '''
# if reduction_type in ("argmin", "argmax") and horizontal_reduction and self.tiling_idx < len(self.itervars) - 1:
#     index = ops.index_expr(index, torch.int64).value
# '''
# ///
