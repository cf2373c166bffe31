"""A subclass tensor that compiled code has made has the properties of any tensor."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    return x.as_subclass(Tagged).real


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a property of a subclass tensor that is made in the graph fails an assertion"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["as_subclass"]
# error = "source must be None for ValueMutationNew"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch_function:TensorWithTFOverrideVariable.from_tensor_var"
# old = "var = cls("
# new = '''
# if isinstance(kwargs.get("mutation_type"), torch._dynamo.variables.base.AttributeMutationNew):
#     kwargs["source"] = None
# var = cls(
# '''
# ///
