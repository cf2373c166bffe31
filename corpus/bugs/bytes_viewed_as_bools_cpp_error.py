"""Bytes that are viewed as bools must be usable as any other mask."""
import torch

def masked(scores, flags):
    return scores * flags.view(torch.bool)

flags = torch.tensor([0, 1] * 16, dtype=torch.uint8)
print(torch.compile(masked, backend="inductor")(torch.ones(32), flags).sum().item())

# /// bug
# title = "computing with bytes that are viewed as bools gives C++ that does not compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["view", "uint8|int8"]
# error = "C++ compile error"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.to_dtype_bitcast"
# new = '''
# if args[1] == torch.bool and args[2] in (torch.uint8, torch.int8):
#     return f"{V.kernel._get_mask_type()}::from<{DTYPE_TO_CPP[args[2]]},1>({args[0]})"
# '''
# ///
