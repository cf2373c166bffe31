"""polygamma_ must compile, as polygamma does."""
import torch

def curvature(x):
    return (x + 1).polygamma_(3)

print([round(v, 3) for v in torch.compile(curvature, backend="inductor")(torch.arange(3.0)).tolist()])

# /// bug
# title = "polygamma_ fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "aten"
# severity = "loud"
# needs = ["polygamma_"]
# error = "aten::polygamma_"
#
# [[neutraliser]]
# function = "torch._subclasses.functional_tensor:FunctionalTensorMode.__torch_dispatch__"
# new = '''
# if func is torch.ops.aten.polygamma_.default and args[0].is_floating_point():
#     with self:
#         return args[0].copy_(torch.polygamma(args[1], args[0]))
# '''
# ///
