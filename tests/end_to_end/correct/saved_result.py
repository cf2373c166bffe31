"""A backward pass that recomputes from a result and a statistic of it, which must stay in step."""

import torch


class Magnifies(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, is_result):
        y = x * (1 + 2**-22) if is_result else x
        ctx.save_for_backward(y, y.clone())
        return y if is_result else y.sum()

    @staticmethod
    def backward(ctx, gradient):
        y, copy = ctx.saved_tensors
        return gradient + (y - copy) * 1e6, None


def backend(graph, _):
    is_sum = bool(graph.graph.find_nodes(op="call_method", target="sum"))
    return lambda x: [Magnifies.apply(x, not is_sum)]


@torch.compile(backend=backend)
def across_a_break(x):
    y = x * 1
    torch._dynamo.graph_break()
    return y, y.sum()


x = torch.rand(9, requires_grad=True)
torch.compile(lambda x: x * 1, backend=backend)(x).square().sum().backward()
y, total = across_a_break(x)
total.backward()
