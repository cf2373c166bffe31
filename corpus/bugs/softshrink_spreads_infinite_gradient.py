"""No gradient reaches an element that softshrink sets to zero, even from a root of that zero."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(weights):
    return torch.nn.functional.softshrink(weights).sqrt()


weights = torch.tensor([0.25, 1.5], requires_grad=True)
run(weights).sum().backward()
print(weights.grad.tolist())

# /// bug
# title = "softshrink turns an infinite gradient into NaN where it has set an element to zero"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "high"
# needs = ["softshrink"]
# symptom = "gradient has another value"
#
# [[neutraliser]]
# function = "torch._refs.nn.functional:softshrink"
# old = "a * 0)"
# new = "a.detach() * 0)"
# ///
