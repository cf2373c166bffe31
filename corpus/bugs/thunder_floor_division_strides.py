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
# needs = ["floor_divide|rounding_mode", "floor_divide|div"]
# symptom = "strides"
# ///
