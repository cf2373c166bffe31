"""A tensor keeps its layout when it is written with out=, and so does its clone."""

import torch


@torch.compile(backend="aot_eager")
def run(t, target):
    torch.sub(t, 2, out=target)
    return target.clone()


print(run(torch.ones(2, 2).mT, torch.ones(2, 2)).stride())

# /// bug
# title = "a tensor that is written to, as with out= or scatter_add_, is traced with another layout"
# link = "https://github.com/pytorch/pytorch/issues/133512"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# needs = ["in place|out"]
# any_operator = true
# symptom = "strides"
# ///
