"""The remainder of floats must be exact, however large the quotient is and however long the tensor."""
import torch

def phase(ticks, period):
    return ticks % period

ticks = torch.full((32,), 2.0**31)
print(torch.compile(phase, backend="inductor")(ticks, torch.full((32,), 3.0)).unique().tolist())

# /// bug
# title = "a vectorised remainder of floats is wrong for a large quotient, and NaN for an infinite divisor"
# link = "https://github.com/pytorch/pytorch/issues/198057"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["remainder"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecOverrides.remainder"
# old = 'return f"{a} - ({CppVecOverrides.floordiv(a, b)}) * {b}"'
# new = '''
# return (
#     f"[&] {{ auto rest = {a}.fmod({b}); decltype(rest) zero(0); "
#     f"return decltype(rest)::blendv(rest, rest + {b}, (rest != zero) & ((rest < zero) ^ ({b} < zero))); }}()"
# )
# '''
# ///
