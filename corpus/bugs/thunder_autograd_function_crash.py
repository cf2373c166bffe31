"""A custom autograd.Function compiles. Needs `--backend thunder`."""

import torch


class Double(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        return t * 2

    @staticmethod
    def backward(ctx, grad):
        return grad * 2


@torch.compile(backend="eager")
def run(t):
    return Double.apply(t)


print(run(torch.ones(2, requires_grad=True)).tolist())

# /// bug
# title = "an autograd.Function fails to compile"
# link = "https://github.com/Lightning-AI/lightning-thunder/issues/2803"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "KeyError: 'args_tensor_mask'"
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:is_node_supported_by_thunder"
# new = '''
# if node.target is torch.ops.higher_order.autograd_function_apply and "args_tensor_mask" not in node.kwargs:
#     return False, None
# '''
# ///
