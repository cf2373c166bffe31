"""Bools that were converted from bytes must be comparable with other bools."""
import torch

def unchanged(flags, before):
    return flags.bool() == before

flags, before = torch.arange(32, dtype=torch.uint8), torch.ones(32, dtype=torch.bool)
print(torch.compile(unchanged, backend="inductor")(flags, before).sum().item())

# /// bug
# title = "comparing bools that come from bytes with other bools gives C++ that does not compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["eq|lt|le|gt|ge", "uint8|int8"]
# error = "C++ compile error"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.eq"
# new = '''
# if x.dtype == y.dtype == torch.bool:
#     return "{} == {}".format(*unify_mask_base_type(V.kernel.compute, (x, y)))
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.lt"
# new = '''
# if x.dtype == y.dtype == torch.bool:
#     return "{} < {}".format(*unify_mask_base_type(V.kernel.compute, (x, y)))
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.le"
# new = '''
# if x.dtype == y.dtype == torch.bool:
#     return "{} <= {}".format(*unify_mask_base_type(V.kernel.compute, (x, y)))
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.gt"
# new = '''
# if x.dtype == y.dtype == torch.bool:
#     return "{} > {}".format(*unify_mask_base_type(V.kernel.compute, (x, y)))
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.ge"
# new = '''
# if x.dtype == y.dtype == torch.bool:
#     return "{} >= {}".format(*unify_mask_base_type(V.kernel.compute, (x, y)))
# '''
# ///
