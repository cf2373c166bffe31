"""A lower bound that is below every byte must leave bytes as they are."""
import torch

def limited(pixels):
    return pixels.clamp(-1, 100)

pixels = torch.tensor([0, 5, 200], dtype=torch.uint8)
print(torch.compile(limited, backend="inductor")(pixels).tolist())

# /// bug
# title = "a bound of clamp or hardtanh that lies beyond an integer dtype's range wraps around"
# link = "https://github.com/pytorch/pytorch/issues/198071"
# versions = ["2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["clamp|clip|clamp_min|clamp_max|hardtanh", "uint8|int8|int16|int32"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.graph:GraphLowering.call_function"
# new = '''
# if target in (aten.clamp_min.default, aten.clamp_max.default) and type(args[1]) is int:
#     if torch._prims_common.is_integer_dtype(args[0].get_dtype()):
#         limits = torch.iinfo(args[0].get_dtype())
#         args = (args[0], max(args[1], limits.min) if target is aten.clamp_min.default else min(args[1], limits.max))
# '''
# ///
