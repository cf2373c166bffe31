"""A tensor of a plain subclass can be multiplied by its transpose."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="aot_eager")
def run(t):
    return t @ t.t()


print(run(torch.ones(2, 2).as_subclass(Tagged)).tolist())

# /// bug
# title = "operators fail on a subclass tensor that has no __torch_dispatch__"
# link = "https://github.com/pytorch/pytorch/issues/193932"
# versions = ["2.11", "2.14"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# error = "_AnalyzeCustomOpInputOutputMode"
# other_errors = ["'NotImplementedType' object is not subscriptable"]
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.runtime_wrappers:_AnalyzeCustomOpInputOutputMode.__torch_dispatch__"
# old = "if type(underlying_tensor) not in"
# new = '''
# dispatches = type(underlying_tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__
# if dispatches and type(underlying_tensor) not in
# '''
# ///
