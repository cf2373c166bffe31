"""torch.full with an integer tensor as its value gives integers."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.full((2,), t.sum())


print(run(torch.arange(3)).dtype)

# /// bug
# title = "torch.full ignores the dtype of a tensor fill value"
# versions = ["2.11", "2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["full"]
# symptom = "another dtype"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable._get_handlers()[torch.full]"
# new = '''
# if fill_value.is_tensor() and all(
#     kwargs[key].is_constant_none() for key in ("dtype", "out") if key in kwargs
# ):
#     kind = torch._prims_common.dtype_to_type(fill_value.dtype)
#     kwargs["dtype"] = ConstantVariable.create(torch._prims_common.type_to_dtype(kind))
# '''
# ///
