"""atanh must keep its leading digits near zero, however long the tensor is."""
import torch

def rapidity(speeds):
    return speeds.atanh()

speeds = torch.full((32,), 1e-8)
print(f"{torch.compile(rapidity, backend='inductor')(speeds)[0].item():.3e}")

# /// bug
# title = "a vectorised atanh loses all its digits near zero"
# link = "https://github.com/pytorch/pytorch/issues/198183"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["atanh|arctanh"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.atanh"
# new = 'return f"{x}.atanh()"'
# ///
