"""A function mode sees Tensor.__sub__ as Tensor.sub, as it sees the operator."""

import torch


class SubAdds(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return (torch.add if func.__name__ == "sub" else func)(*args, **(kwargs or {}))


@torch.compile(backend="eager")
def run(t):
    with SubAdds():
        return torch.Tensor.__sub__(t, 1)


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a function mode is given Tensor.__sub__ where eager gives it Tensor.sub"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["__torch_function__", "Tensor", "sub|add|mul|truediv"]
# unless = ["outer context", "graph break", "eager fallback"]
# symptom = "has another value"
# spare = 0
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch_function:dispatch_torch_function"
# new = '''
# method = fn.as_python_constant() if fn.is_python_constant() else None
# for dunder, name in dict(__add__="add", __sub__="sub", __mul__="mul", __truediv__="div").items():
#     if method is getattr(torch.Tensor, dunder):
#         fn = VariableTracker.build(tx, getattr(torch.Tensor, name))
# '''
# ///
