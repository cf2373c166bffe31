"""as_tensor takes a list of scalar tensors, as torch.tensor does."""

import torch


@torch.compile(backend="eager")
def run(x):
    return torch.as_tensor([x.min(), x.max()])


print(run(torch.arange(3.0)).tolist())

# /// bug
# title = "as_tensor of a list of tensors fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["as_tensor"]
# error = "its data is not allocated yet"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable.call_function"
# new = '''
# def holds_tensor(data):
#     is_sequence = isinstance(data, (ListVariable, TupleVariable))
#     return is_sequence and any(x.is_tensor() or holds_tensor(x) for x in data.items)
# if self.value is torch.as_tensor and args and holds_tensor(args[0]):
#     options = {**dict(zip(("dtype", "device"), args[1:])), **kwargs}
#     return TorchInGraphFunctionVariable(torch.tensor).call_function(tx, [args[0]], options)
# '''
# ///
