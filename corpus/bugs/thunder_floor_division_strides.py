"""An elementwise result must follow the layout of its transposed first argument. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(a, b):
    return torch.div(a, b, rounding_mode="floor")


a = torch.ones(2, 2).mT.requires_grad_()
print(run(a, torch.ones(2, 2, requires_grad=True)).stride())

# /// bug
# title = "floor division does not follow the layout of its first argument"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "low"
# needs = ["floor_divide|rounding_mode", "floor_divide|div"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "thunder.core.transforms:_get_gradfn_and_executor"
# new = '''
# def undecomposed_floor_divide(a, b):
#     quotient = ltorch.floor_divide(a, b)
#     get_grad(quotient)
#     put_grads((a, b), [ltorch.zeros_like(x) if isinstance(x, TensorProxy) else None for x in (a, b)])
#     return quotient
# if bsym.sym is ltorch.floor_divide:
#     return undecomposed_floor_divide, None
# '''
# ///
