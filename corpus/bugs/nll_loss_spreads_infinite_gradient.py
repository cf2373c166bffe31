"""The gradient of nll_loss is 0 for every class but the target, even if the loss's is infinite."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(scores, target):
    return F.nll_loss(scores, target)


scores = torch.tensor([[0.0, -2.0, -3.0]], requires_grad=True)
run(scores, torch.tensor([0])).backward(torch.tensor(torch.inf))
print(scores.grad.tolist())

# /// bug
# title = "nll_loss turns a gradient that is not finite into NaN for all the other classes"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "high"
# needs = ["nll_loss", "gradient"]
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:_nll_loss_backward"
# old = "return grad_input * grad_output"
# new = "return torch.where(grad_input == 0, 0, grad_input * grad_output)"
# ///
