"""A small position that is converted to bfloat16 is exact, whatever positions are next to it."""
import torch

def weighted(x):
    return x * torch.arange(1100).flip(0)[::33]

print(torch.compile(weighted, backend="inductor")(torch.ones(34, dtype=torch.bfloat16))[26:].tolist())

# /// bug
# title = "a vector of positions in bfloat16 or float16 is counted on from its rounded first lane"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["bfloat16|float16", "flip"]
# unless = ["scatter"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.index_expr"
# old = "value = ops.to_dtype(idx, dtype)"
# new = '''
# if dtype in DTYPE_LOWP_FP:
#     exact = CppVecOverrides.index_expr(expr, torch.float32)
#     return CppVecOverrides.to_dtype(exact, dtype)
# value = ops.to_dtype(idx, dtype)
# '''
# ///
