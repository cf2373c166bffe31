"""A result's gradient may be a tensor of a subclass."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="aot_eager")
def run(t):
    return t * 2


t = torch.ones(2, requires_grad=True)
run(t).backward(torch.ones(2).as_subclass(Tagged))
print(t.grad.tolist())

# /// bug
# title = "backward fails when a plain result gets a subclass tensor as its gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# error = "we encountered a tensor subclass where we guessed"
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.runtime_wrappers:AOTDispatchAutograd.process_runtime_tangent"
# new = '''
# if isinstance(x, torch.Tensor) and type(x) is not torch.Tensor and isinstance(meta, PlainTensorMeta):
#     if type(x).__torch_dispatch__ is torch.Tensor.__torch_dispatch__:
#         x = x.as_subclass(torch.Tensor)
# '''
# ///
