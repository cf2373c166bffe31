"""linspace between tensors is cut off from their history, also in an exported program."""
import torch

class Model(torch.nn.Module):
    def forward(self, x):
        return torch.linspace(x.min(), x.max(), 5)

x = torch.tensor([1.0, 2.0, 0.0], requires_grad=True)
program = torch.export.export(Model(), (x,))
print(program.module()(x).requires_grad)

# /// bug
# title = "an exported linspace or logspace between tensors needs a gradient, which a backward pass then cannot compute"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "export"
# stage = "capture"
# severity = "medium"
# needs = ["linspace|logspace"]
# symptom = "requires_grad"
#
# [[neutraliser]]
# function = "torch._export.non_strict_utils:_NonStrictTorchFunctionHandler._override"
# new = '''
# if func is torch.linspace or func is torch.logspace:
#     cut = lambda end: end.detach() if isinstance(end, torch.Tensor) and end.requires_grad else end
#     args = tuple(map(cut, args))
#     kwargs = {name: cut(value) if name in ("start", "end") else value for name, value in kwargs.items()}
# '''
# ///
