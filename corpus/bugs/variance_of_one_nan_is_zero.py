"""The variance of a single NaN or infinity must be NaN."""
import torch

def spread(samples):
    return samples.var(correction=0)

compiled = torch.compile(spread, backend="inductor")
print([compiled(torch.tensor([sample])).item() for sample in (2.0, torch.nan, torch.inf)])

# /// bug
# title = "the variance of a single NaN or infinity is zero"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["var|std|var_mean|std_mean", "nan|inf"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.ir:WelfordReduction.create"
# old = "return copy(inner_fns[0]), const(0), const(1)"
# new = '''
# load = inner_fns[0]
# return copy(load), copy(lambda *at: ops.sub(load(*at), load(*at))), const(1)
# '''
# ///
