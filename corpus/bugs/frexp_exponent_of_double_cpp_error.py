"""The exponent that frexp gives for float64 must be usable in further arithmetic."""
import torch

def octaves(values):
    return torch.frexp(values).exponent * 0.5

values = torch.arange(1, 33, dtype=torch.float64)
print(torch.compile(octaves, backend="inductor")(values).sum().item())

# /// bug
# title = "using the exponent from frexp of float64 gives C++ that does not compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["frexp", "float64"]
# error = "C++ compile error"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.frexp"
# old = "cse_vars = (mantissa, exponent)"
# new = '''
# if n_vec != V.kernel._get_num_vectors(torch.int32):
#     wide, exponent = exponent, V.kernel.cse.newvar(dtype=torch.int32)
#     exponent.update_on_args("frexp", (x,), kwargs={})
#     V.kernel.compute.writeline(
#         f"auto {exponent} = [&] {{ int32_t lanes[decltype({wide})::size()]; {wide}.store(lanes); "
#         f"return {V.kernel._get_vec_type(torch.int32)}::loadu(lanes); }}();"
#     )
# cse_vars = (mantissa, exponent)
# '''
# ///
