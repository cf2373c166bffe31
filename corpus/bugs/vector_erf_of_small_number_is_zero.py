"""erf must keep its leading digits near zero, however long the tensor is."""
import torch

def mass_within(deviations):
    return deviations.erf()

deviations = torch.full((32,), 1e-8)
print(f"{torch.compile(mass_within, backend='inductor')(deviations)[0].item():.3e}")

# /// bug
# title = "a vectorised erf loses all its digits near zero"
# link = "https://github.com/pytorch/pytorch/issues/198183"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["erf"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.erf"
# new = '''
# if x.dtype == torch.float32:
#     return (
#         f"[&] {{ using V = decltype({x}); V series(0.f); "
#         f"for (float c : {{-1320.f, 216.f, -42.f, 10.f, -3.f, 1.f}}) series = series * {x} * {x} + V(1 / c); "
#         f"return V::blendv({x}.erf(), V(1.12837917f) * {x} * series, {x}.abs() < V(0.5f)); }}()"
#     )
# '''
# ///
