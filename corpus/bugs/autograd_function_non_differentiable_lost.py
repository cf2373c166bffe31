"""mark_non_differentiable holds, also when the function's backward cannot be captured."""

import torch


class WithMask(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        mask = (t > 0).float()
        ctx.mark_non_differentiable(mask)
        return t * mask, mask

    @staticmethod
    def backward(ctx, grad, _):
        return grad if grad.isfinite().all() else None


@torch.compile(backend="eager")
def run(t):
    return WithMask.apply(t)


print(run(torch.ones(2, requires_grad=True))[1].requires_grad)

# /// bug
# title = "mark_non_differentiable is dropped when a Function's forward is compiled as a frame of its own"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["mark_non_differentiable"]
# symptom = "requires_grad|gradient"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:AutogradFunctionContextVariable.call_method"
# new = '''
# if name == "mark_non_differentiable" and not self.inference:
#     unimplemented(
#         gb_type="mark_non_differentiable on a real context", context="", hints=[],
#         explanation="The call is not replayed.")
# '''
# ///
