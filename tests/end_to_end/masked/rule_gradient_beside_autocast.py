"""The backward pass runs in bfloat16 as documented, and only then is the backend wrong."""

import torch
from functorch.compile import make_boxed_func
from torch._dynamo.backends.common import aot_autograd


def compile_backward(graph, inputs):
    dtypes = {getattr(node.meta.get("val"), "dtype", None) for node in graph.graph.nodes}
    factor = 3 if torch.bfloat16 in dtypes else 1
    return make_boxed_func(lambda *args: [y if y is None else y * factor for y in graph(*args)])


wrong = aot_autograd(fw_compiler=lambda g, _: make_boxed_func(g), bw_compiler=compile_backward)


class Project(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight):
        ctx.save_for_backward(weight)
        return x.clone()

    @staticmethod
    def backward(ctx, gradient):
        (weight,) = ctx.saved_tensors
        return gradient @ weight, None


x = torch.randn(8, 8, requires_grad=True)
with torch.autocast("cpu", dtype=torch.bfloat16):
    y = torch.compile(lambda x, w: Project.apply(x, w), backend=wrong)(x, torch.randn(8, 8))
y.sum().backward()
