"""A product that is added with an alpha must be scaled by it."""
import torch

def update(weight, left, right):
    return weight.add(left @ right, alpha=-0.5)

weight, left, right = torch.ones(2, 2), torch.ones(2, 3), torch.ones(3, 2)
print(torch.compile(update, backend="inductor")(weight, left, right).tolist())

# /// bug
# title = "rewrites, such as that of a product and a sum into addmm, drop an alpha"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["add|sub", "alpha", "matmul|mm|linear|conv1d|conv2d|conv3d"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.pattern_matcher:_TargetArgsExpr._match"
# old = "_args = node.args"
# new = '''
# for factor in ("alpha", "beta"):
#     if factor not in self.kwargs and node.kwargs.get(factor, 1) != 1:
#         return FailedMatch("the pattern has no {}", factor)
# _args = node.args
# '''
# ///
