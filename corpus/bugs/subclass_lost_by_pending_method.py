"""A method of a subclass tensor keeps the subclass when its argument holds a graph break."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t):
    return t.as_subclass(Tagged).sub(1 if t.sum() > 0 else 2)


print(type(run(torch.ones(2))).__name__)

# /// bug
# title = "a method of x.as_subclass(...) is bound to x itself after a graph break"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["as_subclass", "graph break"]
# symptom = "has another type|raises AttributeError"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:GetAttrVariable.__init__"
# new = '''
# if isinstance(obj, variables.torch_function.TensorWithTFOverrideVariable):
#     if isinstance(obj.mutation_type, variables.base.AttributeMutationNew):
#         kwargs["source"] = None
# '''
# ///
