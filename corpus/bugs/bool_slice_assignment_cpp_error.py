"""Assigning a comparison of integers to a slice of a mask must compile."""
import torch

def mark(seen, counts):
    seen = seen.clone()
    seen[1:] = counts > 2
    return seen

seen, counts = torch.zeros(3, 32, dtype=torch.bool), torch.arange(64).view(2, 32)
print(torch.compile(mark, backend="inductor")(seen, counts).sum(1).tolist())

# /// bug
# title = "assigning bools that come from integers to a slice gives C++ that does not compile"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["setitem|slice_scatter|cat|pad"]
# error = "C++ compile error"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.masked"
# old = "body_code_vec = body_code"
# new = '''
# body_code_vec = body_code
# if dtype == torch.bool and not new_mask.is_vec:
#     body_code_vec += f".template cast<float,{V.kernel._get_num_vectors(torch.float)}>()"
# '''
# ///
