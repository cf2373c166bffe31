"""A missing attribute of a computed tensor must raise an AttributeError that can be caught."""

import torch


@torch.compile(backend="eager")
def run(t):
    try:
        return t.clone().colour
    except AttributeError:
        return t + 9


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a missing attribute of a computed tensor skips the function's own handler"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["except"]
# error = "'Tensor' object has no attribute"
# symptom = "raises AttributeError"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.tensor:TensorVariable.dynamic_getattr"
# new = '''
# fake = self.proxy.node.meta["example_value"]
# if not self.source and self.python_type() is torch.Tensor and not hasattr(fake, name):
#     if not any(fake is x.fake_tensor for x in tx.output.graphargs):
#         message = f"'Tensor' object has no attribute '{name}'"
#         raise_observed_exception(AttributeError, tx, args=[message])
# '''
# ///
