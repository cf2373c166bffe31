"""Two arguments that are written to each keep their own values."""

import torch


@torch.compile(backend="aot_eager")
def run(tracked, plain):
    tracked.add_(1)
    plain.mul_(2)
    return plain


tracked = torch.zeros(2, requires_grad=True).clone()
run(tracked, torch.full((2,), 5.0))
print(tracked.tolist())

# /// bug
# title = "an input that needs a gradient is overwritten with another input that is written to and returned"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "aot_eager"
# stage = "aten"
# severity = "high"
# needs = ["gradient", "in place"]
# any_operator = true
# symptom = "argument has another value|result has another value"
# unless = ["unfold", "as_strided", "std", "var", "addmm", "adaptive_max_pool3d"]
# spare = 2
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.graph_capture_wrappers:create_functionalized_fn"
# old = "flat_outs[i] ="
# new = "flat_outs[meta.num_mutated_inp_runtime_indices + i] ="
# ///
