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
# error = "_AnalyzeCustomOpInputOutputMode"
# other_errors = ["'NotImplementedType' object is not subscriptable"]
# ///
