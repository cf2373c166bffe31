"""A gradient can be taken with respect to a tensor subclass that compiled code has made."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    leaf = x.clone().requires_grad_()
    return torch.autograd.grad(leaf.sum(), leaf)[0]


print(run(torch.ones(2).as_subclass(Tagged)).tolist())

# /// bug
# title = "a subclass tensor that compiled code has made a leaf is another tensor after a graph break"
# versions = ["2.14"]
# stage = "capture"
# severity = "loud"
# needs = ["as_subclass", "requires_grad_"]
# error = "appears to not have been used in the graph"
#
# [[neutraliser]]
# function = "torch._dynamo.utils:to_subclass"
# new = '''
# if t.is_leaf and t.requires_grad and type(t) in (torch.Tensor, cls):
#     t.__class__ = cls
#     return t
# '''
# ///
