"""Forward-mode gradients are off again after jacfwd under inference mode."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.jacfwd(torch.sin)(t)


with torch.inference_mode():
    run(torch.ones(2))
    print(torch._C._is_fwd_grad_enabled())

# /// bug
# title = "jacfwd leaves forward-mode gradients on under inference mode"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["jacfwd|jvp|hessian"]
# symptom = "torch's forward grad mode"
#
# [[neutraliser]]
# function = "torch._dynamo.utils:maybe_disable_inference_mode"
# new = "has_forward_grad = torch._C._is_fwd_grad_enabled()"
#
# [[neutraliser]]
# function = "torch._dynamo.utils:maybe_disable_inference_mode"
# old = "torch.no_grad(),"
# new = "torch.no_grad(), torch.autograd.forward_ad._set_fwd_grad_enabled(has_forward_grad),"
# ///
