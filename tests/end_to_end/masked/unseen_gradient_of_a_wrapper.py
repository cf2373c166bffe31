"""The gradient of a weight that wraps other tensors, as a DTensor does, is too large."""

import torch
from torch.testing._internal.two_tensor import TwoTensor


def wrong(graph, inputs):
    def run(*arguments):
        (result,) = graph.forward(*arguments)
        return (result + 0.5 * (result - result.detach()),)

    return run


weight = TwoTensor(torch.rand(3), torch.rand(3)).requires_grad_()
torch.compile(lambda x: (x * weight).sin(), backend=wrong)(torch.rand(3)).sum().backward()
