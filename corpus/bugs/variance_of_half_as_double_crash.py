"""The standard deviation of float16 data must compile when it is taken in float64."""
import torch

def spread(samples):
    return samples.double().std()

samples = torch.arange(75, dtype=torch.float16)
print(round(torch.compile(spread, backend="inductor")(samples).item(), 6))

# /// bug
# title = "a float64 variance fails to compile if its kernel also reads 16-bit floats"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["var|std|var_mean|std_mean"]
# error = "Welford reduction does not support VectorizedN"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:TilingSelect.select_tiling"
# old = "dtype = _lowp_fp_dtype"
# new = '''
# reductions = (node.args for body in loop_bodies for node in body.get_nodes() if node.target == "reduction")
# if not any(args[1] == torch.float64 and is_welford_reduction(args[3]) for args in reductions):
#     dtype = _lowp_fp_dtype
# '''
# ///
