"""An out= tensor of the wrong dtype is refused in both modes or in neither."""

import torch


@torch.compile(backend="aot_eager")
def run(real, imaginary, target):
    return torch.complex(real, imaginary, out=target)


part = torch.ones(2, dtype=torch.float64)
try:
    print(run(part, part, torch.zeros(2, dtype=torch.complex64)))
except RuntimeError:
    print("refused")

# /// bug
# title = "complex and multinomial cast their result to an out= tensor whose dtype eager refuses"
# link = "https://github.com/pytorch/pytorch/issues/138399"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "medium"
# needs = ["complex|multinomial"]
# symptom = "loses eager's RuntimeError"
#
# [[neutraliser]]
# function = "torch._subclasses.fake_tensor:FakeTensorMode.dispatch"
# new = '''
# if func is torch.ops.aten.multinomial.out:
#     torch._check(kwargs["out"].dtype == torch.int64)
# if func is torch.ops.aten.complex.out:
#     torch._check(kwargs["out"].dtype == args[0].dtype.to_complex())
# '''
# ///
