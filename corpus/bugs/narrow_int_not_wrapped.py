"""An int16 quotient that overflows must wrap before it is converted."""
import torch

def inverted(samples):
    return samples.div(-1, rounding_mode="trunc").float()

samples = torch.tensor([-32768, -4, 1], dtype=torch.int16)
print(torch.compile(inverted, backend="inductor")(samples).tolist())

# /// bug
# title = "a quotient or absolute value of narrow integers is not wrapped before its next use"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["div|abs", "int16|int8"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppOverrides.truncdiv"
# new = '''
# if getattr(a, "dtype", None) in (torch.int8, torch.int16) and getattr(b, "dtype", None) == a.dtype:
#     return f"static_cast<{DTYPE_TO_CPP[a.dtype]}>({a} / {b})"
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppOverrides.abs"
# new = '''
# if getattr(x, "dtype", None) in (torch.int8, torch.int16):
#     return f"static_cast<{DTYPE_TO_CPP[x.dtype]}>(std::abs({x}))"
# '''
# ///
