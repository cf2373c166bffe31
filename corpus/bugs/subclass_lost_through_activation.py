"""F.hardsigmoid keeps a tensor's subclass, as F.relu does."""

import torch
import torch.nn.functional as F


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x):
    return F.hardsigmoid(x.clone())


print(type(run(torch.ones(2).as_subclass(Tagged))).__name__)

# /// bug
# title = "F.hardsigmoid, F.hardswish, F.sigmoid and F.tanh of a subclass tensor give a plain tensor"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["hardsigmoid|hardswish|sigmoid|tanh", "as_subclass"]
# symptom = "has another type"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable.call_function"
# new = '''
# functional = torch.nn.functional
# if self.value in (functional.sigmoid, functional.tanh) and can_dispatch_torch_function(tx, args, kwargs):
#     return [*args, *kwargs.values()][0].call_method(tx, self.value.__name__, [], {})
# if self.value in (functional.hardsigmoid, functional.hardswish) and can_dispatch_torch_function(tx, args, kwargs):
#     return dispatch_torch_function(tx, self, args, kwargs)
# '''
# ///
