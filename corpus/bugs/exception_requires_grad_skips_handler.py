"""The error from asking an integer tensor for a gradient reaches the function's own handler."""

import torch


@torch.compile(backend="eager")
def run(t):
    try:
        return t.clone().requires_grad_()
    except RuntimeError:
        return t + 1


print(run(torch.arange(2)).tolist())

# /// bug
# title = "the error of requires_grad_() on an integer tensor skips the function's own handler"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["except"]
# error = "can require gradients"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.tensor:TensorVariable.method_requires_grad_"
# old = "if example_value.requires_grad != requires_grad:"
# new = '''
# if requires_grad and not (example_value.dtype.is_floating_point or example_value.dtype.is_complex):
#     torch._dynamo.exc.raise_observed_exception(
#         RuntimeError, tx, args=["only Tensors of floating point dtype can require gradients"])
# if example_value.requires_grad != requires_grad:
# '''
# ///
