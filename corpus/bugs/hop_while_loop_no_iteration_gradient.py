"""A while_loop that does not iterate passes its gradient on unchanged."""

import torch


@torch.compile(backend="eager")
def run(count, t):
    return torch.while_loop(lambda k, v: k > 0, lambda k, v: (k - 1, v * 3), (count, t))[1]


t = torch.ones(2, requires_grad=True)
run(torch.tensor(0), t).sum().backward()
print(t.grad.tolist())

# /// bug
# title = "a while_loop that does not iterate has the gradient of one iteration"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["while_loop", "backward"]
# symptom = "gradient has another value"
#
# [[neutraliser]]
# function = "torch._higher_order_ops.while_loop:WhileLoopAutogradOp.backward"
# new = '''
# inputs = (*ctx.carries, *ctx.additional_inputs)
# is_traced = torch._guards.detect_fake_mode(inputs) is not None
# if not is_traced and not ctx.fw_cond_fn(*inputs):
#     return (None,) * 4 + grads + (None,) * len(ctx.additional_inputs)
# '''
# ///
